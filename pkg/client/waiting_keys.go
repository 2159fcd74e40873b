package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// WaitingKey is an ordering key whose deliveries wait, and the first of them.
type WaitingKey struct {
	// OrderingKey is empty for the events that have none.
	OrderingKey string `json:"ordering_key"`
	// DeliveryID is the delivery that the key waits for. Replay tries it now, and GiveUp ends it.
	DeliveryID   string `json:"delivery_id"`
	EventID      string `json:"event_id"`
	EventType    string `json:"event_type"`
	AttemptCount int    `json:"attempt_count"`
	// NextAttemptAt is zero if the delivery is due.
	NextAttemptAt time.Time `json:"next_attempt_at"`
	// Behind counts the key's other deliveries.
	Behind int64 `json:"behind"`
	// Since is when the delivery was created.
	Since time.Time `json:"since"`
}

// WaitingKeys lists the keys of an ordered endpoint that wait, from the one whose next attempt is furthest off.
func (c *Client) WaitingKeys(ctx context.Context, tenant, endpointID string) iter.Seq2[WaitingKey, error] {
	return list[WaitingKey](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints", endpointID, "waiting-keys"), nil)
}

// GiveUp ends a delivery that waits in its key's queue as failed, so that the next can go. It can be replayed afterwards.
func (c *Client) GiveUp(ctx context.Context, tenant, deliveryID string) (Delivery, error) {
	return call[Delivery](ctx, c, c.inTenant(http.MethodPost, tenant, "deliveries", deliveryID, "give-up"))
}
