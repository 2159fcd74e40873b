package web

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestAnEndpointWithAStuckKeyIsNotCalledHealthy(t *testing.T) {
	e := EndpointView{Endpoint: &control.Endpoint{Endpoint: &endpoint.Endpoint{Ordered: true}, Rules: &profile.Profile{}}}
	e.LastDay.DeliveredAt, e.Backlog.Count, e.Backlog.Since = time.Now(), 3, time.Now()
	assert.Equal(t, Good("Healthy"), e.Badge())
	e.Backlog.Since = time.Now().Add(-2 * keyOverdue)
	assert.Equal(t, Warn("Waiting"), e.Badge())
}
