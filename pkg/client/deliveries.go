package client

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"time"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID         string `json:"id"`
	EventID    string `json:"event_id"`
	EventType  string `json:"event_type"`
	EndpointID string `json:"endpoint_id"`
	// Status is pending, delivered, failed or skipped, and Reason says why for the last two.
	Status        string    `json:"status"`
	Reason        string    `json:"reason"`
	Test          bool      `json:"test"`
	ReplayOf      string    `json:"replay_of"`
	ReplayedBy    string    `json:"replayed_by"`
	AttemptCount  int       `json:"attempt_count"`
	NextAttemptAt time.Time `json:"next_attempt_at"`
	CreatedAt     time.Time `json:"created_at"`
	// LastAttempt is nil before the first. In a list it has no headers and no request body.
	LastAttempt *Attempt `json:"last_attempt"`
	// Payload is the event's data, byte for byte. It and Attempts come only from Delivery and TestEndpoint.
	Payload  string    `json:"payload"`
	Attempts []Attempt `json:"attempts"`
	// WaitsFor is the first delivery of its ordering key, while it waits behind that one. It comes only from Delivery.
	WaitsFor string `json:"waits_for"`
	// PayloadRemoved means that the payload and the attempts' bodies are gone, so the delivery cannot be replayed.
	PayloadRemoved bool     `json:"payload_removed"`
	Tenant         string   `json:"tenant"`
	SearchKeys     []string `json:"search_keys"`
	// PayloadVersion is the version that Payload is in. An attempt's request has the body that was really sent.
	PayloadVersion string `json:"payload_version"`
	// OrderingKey is empty if the event has none.
	OrderingKey string `json:"ordering_key"`
	// Error says why the conversion or the transform failed.
	Error string `json:"error"`
	// SentByHand means that SendEvent made it.
	SentByHand bool `json:"sent_by_hand"`
	// MatchedBy says what a DeliveryFilter's Query matched: id, event_id, search_key, endpoint or payload.
	MatchedBy string `json:"matched_by"`
}

// Attempt is one HTTP request of a delivery, with credentials masked.
type Attempt struct {
	Number     int       `json:"number"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	// Error is for people, and ErrorKind for programs.
	Error     string  `json:"error"`
	ErrorKind string  `json:"error_kind"`
	Request   Request `json:"request"`
	// Response is nil if none came.
	Response *Response `json:"response"`
	// Batch is nil unless the request was a batch. Request.Body is then this delivery's element of the array.
	Batch *AttemptBatch `json:"batch,omitempty"`
}

// AttemptBatch is a delivery's place in a request that had an array of events.
type AttemptBatch struct {
	ID   string `json:"id"`
	Size int    `json:"size"`
	// Index counts from 0.
	Index int `json:"index"`
}

// Request is what an attempt sent.
type Request struct {
	// URL shows its path and query only to an admin key.
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// Response is the receiver's response. Its body may be truncated.
type Response struct {
	Status    int               `json:"status"`
	Headers   map[string]string `json:"headers"`
	Body      string            `json:"body"`
	Truncated bool              `json:"truncated"`
}

// DeliveryFilter narrows a list. An empty field matches all.
type DeliveryFilter struct {
	EndpointID string
	// EventID may also be the original id of an event whose id was converted.
	EventID   string
	EventType string
	Statuses  []string
	// Since and Until bound the time of creation. Until is exclusive.
	Since, Until time.Time
	// Query is an id, a search key, or text in the payload, in any case. Matches by id or key come first. The list then reads every
	// payload that the other fields allow, which in a large log takes long: leave the loop once you have enough, or set Since.
	Query string
}

func (f DeliveryFilter) parameters() map[string]string {
	return map[string]string{
		"q": f.Query, "endpoint_id": f.EndpointID, "event_id": f.EventID, "event_type": f.EventType,
		"status": strings.Join(f.Statuses, ","), "since": formatTime(f.Since), "until": formatTime(f.Until),
	}
}

// Deliveries lists a tenant's deliveries, newest first. The delivery log lags slightly behind the deliveries.
func (c *Client) Deliveries(ctx context.Context, tenant string, filter DeliveryFilter) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, c.inTenant(http.MethodGet, tenant, "deliveries"), filter.parameters())
}

// SearchDeliveries is Deliveries over all tenants. It needs a Query, and a key without a tenant.
func (c *Client) SearchDeliveries(ctx context.Context, filter DeliveryFilter) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, request{method: http.MethodGet, path: []string{"deliveries"}}, filter.parameters())
}

// Delivery reads a delivery with its payload and its attempts.
func (c *Client) Delivery(ctx context.Context, tenant, id string) (Delivery, error) {
	return call[Delivery](ctx, c, c.inTenant(http.MethodGet, tenant, "deliveries", id))
}

// Replay returns a new delivery of the same event. If the delivery is pending, it is tried now instead, and returned.
func (c *Client) Replay(ctx context.Context, tenant, id string) (Delivery, error) {
	return call[Delivery](ctx, c, c.inTenant(http.MethodPost, tenant, "deliveries", id, "replay"))
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}
