package portal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

func TestTheRemedyFitsTheEndpoint(t *testing.T) {
	disabled := func(reason endpoint.DisabledReason) *control.Endpoint {
		e := &control.Endpoint{Endpoint: &endpoint.Endpoint{}}
		e.Health.DisabledReason = reason
		return e
	}
	skipped := web.DeliveryView{Delivery: &deliverylog.Delivery{State: &hookferryv1.DeliveryState{Status: delivery.Skipped, Reason: delivery.EndpointDisabled}}}
	for e, want := range map[*control.Endpoint]string{
		{Endpoint: &endpoint.Endpoint{}}:                     "You can replay it.",
		{Endpoint: &endpoint.Endpoint{PausedAt: time.Now()}}: "You can replay it. A replay waits until the endpoint is resumed.",
		disabled(endpoint.Manual):                            "Enable the endpoint, then replay it.",
		disabled(endpoint.Suspended):                         "It cannot be replayed while the endpoint is suspended.",
		nil:                                                  "Its endpoint has been deleted, so it cannot be replayed.",
	} {
		assert.Equal(t, want, deliveryPage{DeliveryDetail: web.DeliveryDetail{Delivery: skipped, Latest: skipped, Endpoint: e}}.Remedy())
	}
}
