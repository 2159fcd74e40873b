package portal

import (
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// wait says what a pending delivery waits for, in a table and on its own page. At, unless it is zero, completes both texts.
type wait struct {
	Short, Long string
	At          time.Time
	CanTryNow   bool
	// Key is the ordering key in whose queue it is.
	Key string
	// Behind is the page of the earlier delivery that it waits for, and BehindType that delivery's event type.
	Behind, BehindType string
	// CanGiveUp is set for the first in its key's queue.
	CanGiveUp bool
}

// TakesEarlyAttempts reports whether a retry that is brought forward would be sent, and not held until something else happens.
func (e endpointView) TakesEarlyAttempts() bool {
	return !e.Health.Disabled() && !e.Paused() && !e.AskedToWait() && !e.OurOutage()
}

// waitOf checks the endpoint in the order in which a sender does. The endpoint is nil if it was deleted.
func waitOf(d *deliverylog.Delivery, endpoint *control.Endpoint, broughtForward bool) wait {
	now, e := time.Now(), endpointView{Endpoint: endpoint}
	scheduled, due := delivery.AwaitsRetry(d.State, now) && !broughtForward, d.State.GetNextAttemptAt().AsTime()
	if endpoint == nil {
		return wait{Short: "Endpoint deleted", Long: "Its endpoint was deleted, so it gets no further attempt"}
	}
	canTryNow := scheduled && !d.PayloadRemoved && e.TakesEarlyAttempts() && delivery.MayTryEarly(d.State, now)
	switch {
	case e.Health.Disabled() && (e.IsPull() || e.Ordered && d.State.GetReplayOf() == ""):
		return wait{Short: "Waits until the endpoint is enabled", Long: "It waits, because its endpoint is disabled. It can go out once that is enabled"}
	case e.Health.Disabled() && scheduled:
		return wait{Short: "Fails unless the endpoint is enabled by", Long: "Its endpoint is disabled. It fails unless that is enabled by", At: due}
	case e.Health.Disabled():
		return wait{Short: "Endpoint disabled", Long: "Its endpoint is disabled, so it gets no further attempt"}
	case e.Damaged():
		return wait{Short: "Endpoint damaged", Long: "It waits, because its endpoint needs a repair"}
	case e.Paused():
		return wait{Short: "Endpoint paused", Long: "It waits, because its endpoint is paused"}
	case e.IsPull():
		return wait{Short: "Waits to be pulled", Long: "It waits for your program to pull and acknowledge it"}
	case e.AskedToWait() && (!scheduled || !e.Health.RetryAfterEnd.Before(due)):
		return wait{Short: "Asked to wait until", Long: "Your endpoint asked us, with Retry-After, to send nothing until", At: e.Health.RetryAfterEnd}
	case e.OurOutage():
		return wait{Short: "Held up on our side", Long: "It waits, because of a problem on our side. Nothing counts against it, and sending resumes by itself"}
	case e.InGrace():
		return wait{
			Short: "Held while the endpoint fails", CanTryNow: canTryNow,
			Long: "It waits. Its endpoint has started to fail, so we try one delivery at a time until one succeeds",
		}
	case scheduled:
		return wait{Short: "Next try at", Long: "The next try is at", At: due, CanTryNow: canTryNow}
	}
	return wait{Short: "Queued or being sent", Long: "It is being sent, or will be when its turn comes"}
}

// inKey adds to a wait what the delivery's place in its key's queue means.
func (req *request) inKey(w wait, deliveryID string, key control.WaitingKey) wait {
	if key.DeliveryID == deliveryID {
		w.Key, w.CanGiveUp = key.Key, true
		return w
	}
	return wait{
		Short: "Waits for", Long: "It waits for an earlier event with its key:",
		Key: key.Key, Behind: req.path("/deliveries/" + key.DeliveryID), BehindType: key.EventType,
	}
}

// waits returns, by id, what the pending ones of the deliveries wait for. If that cannot be found out, a row says only that it is pending.
func (req *request) waits(deliveries []*deliverylog.Delivery) map[string]wait {
	brought, _ := req.Control.Deliveries.BroughtForward(req.ctx, deliveries...)
	waits, endpoints := map[string]wait{}, map[string]*control.Endpoint{}
	var ordered []*deliverylog.Delivery
	for _, d := range deliveries {
		if d.State.GetStatus() != delivery.Pending {
			continue
		}
		e, known := endpoints[d.State.GetEndpointId()]
		if !known {
			var err error
			e, err = req.endpoint(d.State.GetEndpointId())
			if _, deleted := errors.AsType[control.NotFoundError](err); err != nil && !deleted {
				break
			}
			endpoints[d.State.GetEndpointId()] = e
		}
		waits[d.State.GetId()] = waitOf(d, e, brought[d.State.GetId()])
		if e != nil && e.Ordered {
			ordered = append(ordered, d)
		}
	}
	if len(ordered) > 0 {
		keys, _ := req.Control.Deliveries.InLine(req.ctx, ordered...)
		for _, d := range ordered {
			id, w := d.State.GetId(), waits[d.State.GetId()]
			if key, inLine := keys[id]; inLine {
				w = req.inKey(w, id, key)
			} else if d.State.GetReplayOf() == "" {
				w.CanTryNow = false // Control leaves it to its schedule.
			}
			waits[id] = w
		}
	}
	return waits
}

// reasonTexts explains why a delivery ended. afterAttempts, if set, replaces cause for one that had attempts before it ended so.
type reasonTexts struct{ short, cause, afterAttempts, remedy string }

var reasons = map[delivery.Reason]reasonTexts{
	delivery.AttemptsExhausted: {short: "No retries left", cause: "Every attempt of the schedule failed.", remedy: "Fix the cause, then replay it."},
	delivery.NotRetryable: {
		short: "This result is not retried", cause: "Its last attempt failed in a way that is not retried.",
		remedy: "Fix the cause, then replay it.",
	},
	delivery.AddressRefused: {
		short: "Address refused", cause: "At its last attempt, the endpoint led to an address that we may not send to.", remedy: "Check its address, then replay it.",
	},
	delivery.EndpointDisabled: {
		short: "Endpoint was disabled", cause: "Your endpoint was disabled when this was due, so it was not sent.",
		afterAttempts: "Your endpoint was disabled when a retry was due, so it got no further attempt.", remedy: "You can replay it.",
	},
	delivery.WaitedTooLong: {
		short: "Waited too long", cause: "Your endpoint did not take this for so long that it was given up. It may have been paused, too slow or out of reach.",
		remedy: "Replay it when the endpoint can take it.",
	},
	delivery.EndpointDeleted: {short: "Endpoint deleted", cause: "The endpoint was deleted before this was delivered."},
	delivery.Cancelled: {
		short: "Cancelled", cause: "The sender of these webhooks cancelled this before it was delivered.", remedy: "Replay it if you still want it.",
	},
	delivery.GivenUp: {
		short: "Given up", cause: "This was given up by hand, so that the later events with its key could go out.", remedy: "Replay it if you still want it.",
	},
	delivery.FilterError: {
		short: "Filter error", cause: "The endpoint's filter could not be evaluated for this event, so it was not sent.",
		remedy: "A replay sends it whatever the filter says.",
	},
	delivery.TransformError: {
		short: "Transform error", cause: "The endpoint's transform failed for this event, so it was not sent.",
		afterAttempts: "The endpoint's transform failed for this event when a retry was due, so it got no further attempt.",
		remedy:        "Correct the transform, then replay it.",
	},
	delivery.ConversionError: {
		short: "Conversion error", cause: "We could not convert this event to the endpoint's payload version, so it was not sent. That is a fault on our side.",
		afterAttempts: "We could not convert this event to the endpoint's payload version when a retry was due. That is a fault on our side.",
		remedy:        "Please tell us, and replay it once we have corrected that.",
	},
}

// Reason is the short explanation. It is empty for a test that was sent, because a test is never retried.
func (d deliveryView) Reason() string {
	if d.State.GetTest() && d.Last != nil {
		return ""
	}
	return reasons[d.State.GetReason()].short
}

// Cause says why the delivery ended without arriving.
func (d deliveryView) Cause() string {
	texts := reasons[d.State.GetReason()]
	if d.State.GetAttemptCount() > 0 && texts.afterAttempts != "" {
		return texts.afterAttempts
	}
	return texts.cause
}

// otherDelivery returns the delivery that says where d's event stands, or nil if d does. One that arrived counts for more than a later
// one that failed.
func (req *request) otherDelivery(d, latest *deliverylog.Delivery) (*deliveryView, error) {
	other := latest
	if replayed := latest.State.GetReplayOf() != ""; replayed && d.State.GetStatus() != delivery.Delivered && latest.State.GetStatus() != delivery.Pending {
		arrived, err := req.Control.Deliveries.List(req.ctx, deliverylog.Filter{
			Tenant: req.link.Tenant, EndpointID: d.State.GetEndpointId(), EventID: d.Event.GetId(), Statuses: []delivery.Status{delivery.Delivered},
		}, storage.Page{Limit: pageRows})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(arrived.Items, func(a *deliverylog.Delivery) bool { return a.EventRef == d.EventRef }); i >= 0 {
			other = arrived.Items[i]
		}
	}
	if other.State.GetId() == d.State.GetId() {
		return nil, nil
	}
	return new(req.viewDelivery(other, nil)), nil
}

// Standing completes a sentence about the delivery.
func (d deliveryView) Standing() string {
	switch d.State.GetStatus() {
	case delivery.Delivered:
		return "has arrived"
	case delivery.Pending:
		return "is still pending"
	}
	return "did not arrive"
}

// CanReplay is false while any delivery of the event is pending, because the event could then arrive twice.
func (p deliveryPage) CanReplay() bool {
	return p.Endpoint != nil && !p.Endpoint.Health.Disabled() && !p.ReadOnly && !p.Delivery.State.GetTest() &&
		!p.Delivery.PayloadRemoved && !p.Delivery.Pending() && !p.Latest.Pending()
}

// Remedy says what the visitor can do about a delivery that did not arrive, if anything.
func (p deliveryPage) Remedy() string {
	remedy := reasons[p.Delivery.State.GetReason()].remedy
	if p.Corrected {
		remedy = "It would work now, so replay it."
	}
	switch e := (endpointView{Endpoint: p.Endpoint}); {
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
