package web

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Wait says what a pending delivery waits for, in a table and on its own page. At, unless it is zero, completes both texts.
type Wait struct {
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

// waitOf checks the endpoint in the order in which a sender does. The endpoint is nil if it was deleted.
func (v Viewer) waitOf(d *deliverylog.Delivery, e *control.Endpoint, broughtForward bool) Wait {
	now := time.Now()
	scheduled, due := delivery.AwaitsRetry(d.State, now) && !broughtForward, d.State.GetNextAttemptAt().AsTime()
	if e == nil {
		return Wait{Short: "Endpoint deleted", Long: "Its endpoint was deleted, so it gets no further attempt"}
	}
	canTryNow := scheduled && !d.PayloadRemoved && e.TakesEarlyAttempts() && delivery.MayTryEarly(d.State, now)
	switch {
	case e.Health.Disabled() && (e.Kind == endpoint.Pull || e.Ordered && d.State.GetReplayOf() == ""):
		return Wait{Short: "Waits until the endpoint is enabled", Long: "It waits, because its endpoint is disabled. It can go out once that is enabled"}
	case e.Health.Disabled() && scheduled:
		return Wait{Short: "Fails unless the endpoint is enabled by", Long: "Its endpoint is disabled. It fails unless that is enabled by", At: due}
	case e.Health.Disabled():
		return Wait{Short: "Endpoint disabled", Long: "Its endpoint is disabled, so it gets no further attempt"}
	case e.Damaged():
		return Wait{Short: "Endpoint damaged", Long: "It waits, because its endpoint needs a repair"}
	case e.Paused():
		return Wait{Short: "Endpoint paused", Long: "It waits, because its endpoint is paused"}
	case e.Kind == endpoint.Pull:
		return Wait{Short: "Waits to be pulled", Long: "It waits for " + v.Audience.pick("your", "the partner's") + " program to pull and acknowledge it"}
	case e.AskedToWait() && (!scheduled || !e.Health.RetryAfterEnd.Before(due)):
		return Wait{
			Short: "Asked to wait until", At: e.Health.RetryAfterEnd,
			Long: v.Audience.pick("Your", "The") + " endpoint asked us, with Retry-After, to send nothing until",
		}
	case e.OurOutage():
		return Wait{Short: "Held up on our side", Long: "It waits, because of a problem on our side. Nothing counts against it, and sending resumes by itself"}
	case e.InGrace():
		return Wait{
			Short: "Held while the endpoint fails", CanTryNow: canTryNow,
			Long: "It waits. Its endpoint has started to fail, so we try one delivery at a time until one succeeds",
		}
	case scheduled:
		return Wait{Short: "Next try at", Long: "The next try is at", At: due, CanTryNow: canTryNow}
	}
	return Wait{Short: "Queued or being sent", Long: "It is being sent, or will be when its turn comes"}
}

// inKey adds to a wait what the delivery's place in its key's queue means.
func (v Viewer) inKey(w Wait, deliveryID string, key control.WaitingKey) Wait {
	if key.DeliveryID == deliveryID {
		w.Key, w.CanGiveUp = key.Key, true
		return w
	}
	return Wait{
		Short: "Waits for", Long: "It waits for an earlier event with its key:",
		Key: key.Key, Behind: v.href(key.DeliveryID), BehindType: key.EventType,
	}
}

// Waits returns, by id, what the pending ones of the deliveries wait for. If that cannot be found out, a row says only that it is pending.
func (v Viewer) Waits(ctx context.Context, deliveries []*deliverylog.Delivery) map[string]Wait {
	pending := slices.DeleteFunc(slices.Clone(deliveries), func(d *deliverylog.Delivery) bool { return d.State.GetStatus() != delivery.Pending })
	if len(pending) == 0 {
		return nil
	}
	endpoints, err := v.Control.Endpoints.OfDeliveries(ctx, pending)
	if err != nil {
		return nil
	}
	brought, _ := v.Control.Deliveries.BroughtForward(ctx, pending...)
	waits := map[string]Wait{}
	var ordered []*deliverylog.Delivery
	for _, d := range pending {
		e := endpoints[d.State.GetEndpointId()]
		waits[d.State.GetId()] = v.waitOf(d, e, brought[d.State.GetId()])
		if e != nil && e.Ordered {
			ordered = append(ordered, d)
		}
	}
	if len(ordered) > 0 {
		keys, _ := v.Control.Deliveries.InLine(ctx, ordered...)
		for _, d := range ordered {
			id, w := d.State.GetId(), waits[d.State.GetId()]
			if key, inLine := keys[id]; inLine {
				w = v.inKey(w, id, key)
			} else if d.State.GetReplayOf() == "" {
				w.CanTryNow = false // Control leaves it to its schedule.
			}
			waits[id] = w
		}
	}
	return waits
}
