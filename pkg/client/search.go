package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Search says what to look for among events or dead letters. Only Query is required.
//
// Matches by id or key come first. The list then reads every payload that the other fields allow, which in a large log takes long:
// leave the loop once you have enough, or set Since.
type Search struct {
	// Query is an event id, a key, or text in the payload, in any case.
	Query  string
	Tenant string
	// Since and Until bound the time of the Kafka record. Until is exclusive.
	Since, Until time.Time
}

func (s Search) parameters() map[string]string {
	return map[string]string{"q": s.Query, "tenant": s.Tenant, "since": formatTime(s.Since), "until": formatTime(s.Until)}
}

// FoundEvent is an event in the delivery log. An id that was published twice gives two of them.
type FoundEvent struct {
	ID             string    `json:"id"`
	Tenant         string    `json:"tenant"`
	Type           string    `json:"type"`
	OccurredAt     time.Time `json:"occurred_at"`
	ReceivedAt     time.Time `json:"received_at"`
	SearchKeys     []string  `json:"search_keys"`
	PayloadVersion string    `json:"payload_version"`
	PayloadRemoved bool      `json:"payload_removed"`
	// Matched is false if no endpoint wanted it.
	Matched bool `json:"matched"`
	// DeliveryCount includes replays. Deliveries has the newest 250.
	DeliveryCount int        `json:"delivery_count"`
	Deliveries    []Delivery `json:"deliveries"`
	// MatchedBy is event_id, search_key or payload.
	MatchedBy string `json:"matched_by"`
}

// FoundDeadLetter is a Kafka record that could not be used, without the record itself.
type FoundDeadLetter struct {
	ID            string    `json:"id"`
	Reason        string    `json:"reason"`
	Topic         string    `json:"topic"`
	Timestamp     time.Time `json:"timestamp"`
	RepublishedAt time.Time `json:"republished_at"`
	// MatchedBy is event_id, record_key, payload or reason.
	MatchedBy string `json:"matched_by"`
}

// SearchEvents finds events, also those that no endpoint wanted. It needs a key without a tenant.
func (c *Client) SearchEvents(ctx context.Context, search Search) iter.Seq2[FoundEvent, error] {
	return list[FoundEvent](ctx, c, request{method: http.MethodGet, path: []string{"events"}}, search.parameters())
}

// SearchDeadLetters finds dead letters by what the key may read of them. It needs a key without a tenant.
func (c *Client) SearchDeadLetters(ctx context.Context, search Search) iter.Seq2[FoundDeadLetter, error] {
	return list[FoundDeadLetter](ctx, c, request{method: http.MethodGet, path: []string{"dead-letters"}}, search.parameters())
}
