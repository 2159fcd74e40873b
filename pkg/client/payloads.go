package client

import (
	"context"
	"net/http"
	"net/url"
)

// PayloadRemoval is the result of RemovePayload.
type PayloadRemoval struct {
	// Events is how often the id was published. Each of those events has lost its payload.
	Events int `json:"events"`
	// DeadLetters had that tenant and id, and have lost their record.
	DeadLetters int `json:"dead_letters"`
	// PendingDeliveries will still be sent, with the payload that they carry.
	PendingDeliveries int `json:"pending_deliveries"`
}

// RemovePayload removes an event's payload and the bodies of its attempts from the delivery log, for good. The deliveries stay, and
// can no longer be replayed. It is safe to repeat. eventID may also be the original id that it was converted from.
func (c *Client) RemovePayload(ctx context.Context, tenant, eventID string) (PayloadRemoval, error) {
	r := c.inTenant(http.MethodDelete, tenant, "payloads")
	r.query = url.Values{"id": {eventID}}
	return call[PayloadRemoval](ctx, c, r)
}
