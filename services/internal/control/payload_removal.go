package control

import (
	"cmp"
	"context"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// ErrPayloadRemoved refuses whatever would send or show an event's data.
const ErrPayloadRemoved = ConflictError("the event's payload has been removed or has expired, so it cannot be sent again")

const (
	// arrivalTimeout is how long a removal waits for an event that was published just before it. A busy projector holds one back for up to 3 s.
	arrivalTimeout = 5 * time.Second
	arrivalPoll    = 100 * time.Millisecond

	noEventYet = NotFoundError("event in the delivery log; check the id, whose case matters here. " +
		"If it was published and is still on its way there, its payload will not be kept")
)

// Payloads removes events' payloads.
type Payloads struct{ store *store.Store }

// PayloadRemoval is the result of Remove. It is the same if the payload was already gone.
type PayloadRemoval struct {
	// Events is how often the id was published.
	Events, DeadLetters int
	// PendingDeliveries carry their own copy of the payload, and will still be sent.
	PendingDeliveries int64
}

// Remove removes the payloads of what a tenant has published under an id so far, and the bodies of their attempts.
func (p *Payloads) Remove(ctx context.Context, tenant, eventID string) (removal PayloadRemoval, err error) {
	if err := cmp.Or(checkTenant(tenant), eventrule.CheckOriginalID("id", eventID)); err != nil {
		return removal, err
	}
	removed, err := p.store.RemovePayload(ctx, tenant, eventID, time.Now(), auditEntry(ctx, "payload.remove", tenant, eventID))
	if removal.Events, removal.DeadLetters = removed.Events, removed.DeadLetters; err == nil && removal == (PayloadRemoval{}) {
		removal.Events, err = p.awaitArrival(ctx, tenant, eventID)
	}
	if err != nil {
		return removal, err
	}
	pending := deliverylog.Filter{Tenant: tenant, EventID: eventID, Statuses: []delivery.Status{delivery.Pending}}
	removal.PendingDeliveries, err = p.store.Log.Count(ctx, pending, CountLimit)
	return removal, err
}

// awaitArrival tells a mistyped id from an event that the projector has not reached. That one arrives without its payload.
func (p *Payloads) awaitArrival(ctx context.Context, tenant, eventID string) (count int, _ error) {
	for end := time.Now().Add(arrivalTimeout); count == 0; {
		if time.Now().After(end) {
			return 0, noEventYet
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(arrivalPoll):
		}
		events, err := p.store.Log.Events(ctx, eventID, tenant, storage.Page{Limit: 100})
		if err != nil {
			return 0, err
		}
		for _, e := range events.Items {
			if e.PayloadRemoved {
				count++
			}
		}
	}
	return count, nil
}
