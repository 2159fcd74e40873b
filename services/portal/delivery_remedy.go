package portal

import (
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/web"
)

var remedies = map[delivery.Reason]string{
	delivery.AttemptsExhausted: "Fix the cause, then replay it.",
	delivery.NotRetryable:      "Fix the cause, then replay it.",
	delivery.AddressRefused:    "Check its address, then replay it.",
	delivery.EndpointDisabled:  "You can replay it.",
	delivery.WaitedTooLong:     "Replay it when the endpoint can take it.",
	delivery.Cancelled:         "Replay it if you still want it.",
	delivery.GivenUp:           "Replay it if you still want it.",
	delivery.FilterError:       "A replay sends it whatever the filter says.",
	delivery.TransformError:    "Correct the transform, then replay it.",
	delivery.ConversionError:   "Please tell us, and replay it once we have corrected that.",
}

// Remedy says what the visitor can do about a delivery that did not arrive, if anything.
func (p deliveryPage) Remedy() string {
	remedy := remedies[p.Delivery.State.GetReason()]
	if p.Corrected {
		remedy = "It would work now, so replay it."
	}
	switch e := (web.EndpointView{Endpoint: p.Endpoint}); {
	case remedy == "" || p.Other != nil:
		return ""
	case p.Delivery.PayloadRemoved:
		return "Its payload has been removed, so it cannot be replayed."
	case p.Endpoint == nil:
		return "Its endpoint has been deleted, so it cannot be replayed."
	case e.Suspended():
		return "It cannot be replayed while the endpoint is suspended."
	case p.ReadOnly:
		return ""
	case e.Health.Disabled():
		return "Enable the endpoint, then replay it."
	case e.Damaged():
		return remedy + " A replay waits until the endpoint is repaired."
	case e.Paused():
		return remedy + " A replay waits until the endpoint is resumed."
	case e.Ordered:
		return remedy + " A replay is outside the order."
	}
	return remedy
}
