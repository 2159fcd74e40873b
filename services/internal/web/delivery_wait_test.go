package web

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func endpointThat(change func(*control.Endpoint)) *control.Endpoint {
	e := &control.Endpoint{Endpoint: &endpoint.Endpoint{}, Rules: profile.Builtin().Default()}
	change(e)
	return e
}

var (
	enabledEndpoint  = endpointThat(func(*control.Endpoint) {})
	pausedEndpoint   = endpointThat(func(e *control.Endpoint) { e.PausedAt = time.Now() })
	disabledEndpoint = endpointThat(func(e *control.Endpoint) { e.Health.DisabledReason = endpoint.Manual })
)

func TestOnlyAScheduledRetryOfAnOpenEndpointIsPromised(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour)
	pending := func(attempts int32, due time.Time) *deliverylog.Delivery {
		return &deliverylog.Delivery{State: &hookferryv1.DeliveryState{Status: delivery.Pending, AttemptCount: attempts, NextAttemptAt: timestamppb.New(due)}}
	}
	const queued = "Queued or being sent"
	for _, c := range []struct {
		endpoint       *control.Endpoint
		scheduled, due string
		canTryNow      bool
	}{
		{enabledEndpoint, "Next try at", queued, true},
		{nil, "Endpoint deleted", "Endpoint deleted", false},
		{pausedEndpoint, "Endpoint paused", "Endpoint paused", false},
		{disabledEndpoint, "Fails unless the endpoint is enabled by", "Endpoint disabled", false},
		{endpointThat(func(e *control.Endpoint) { e.Health.RetryAfterEnd = inAnHour.Add(time.Minute) }), "Asked to wait until", "Asked to wait until", false},
		{endpointThat(func(e *control.Endpoint) { e.Health.RetryAfterEnd = inAnHour.Add(-time.Minute) }), "Next try at", "Asked to wait until", false},
		{endpointThat(func(e *control.Endpoint) { e.Health.GraceSince = inAnHour }), "Held while the endpoint fails", "Held while the endpoint fails", true},
	} {
		scheduled := Viewer{}.waitOf(pending(1, inAnHour), c.endpoint, false)
		assert.Equal(t, c.scheduled, scheduled.Short)
		assert.Equal(t, c.canTryNow, scheduled.CanTryNow, c.scheduled)
		for _, due := range []Wait{
			Viewer{}.waitOf(pending(1, inAnHour), c.endpoint, true), Viewer{}.waitOf(pending(1, time.Time{}), c.endpoint, false), Viewer{}.waitOf(pending(0, inAnHour), c.endpoint, false),
		} {
			assert.Equal(t, c.due, due.Short)
			assert.False(t, due.CanTryNow, c.due)
		}
	}
}
