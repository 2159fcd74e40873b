package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// EventPublication is one arrival of an event for one tenant. An id that was published twice has two.
type EventPublication struct {
	// Ref names it in EventStory, SendEvent and CopyEvent.
	Ref        string    `json:"ref"`
	ID         string    `json:"id"`
	Tenant     string    `json:"tenant"`
	Type       string    `json:"type"`
	OccurredAt time.Time `json:"occurred_at"`
	ReceivedAt time.Time `json:"received_at"`
}

// FoundEvent is an event in the delivery log, with its deliveries.
type FoundEvent struct {
	EventPublication
	SearchKeys     []string `json:"search_keys"`
	PayloadVersion string   `json:"payload_version"`
	PayloadRemoved bool     `json:"payload_removed"`
	// Matched is false if no endpoint wanted it.
	Matched bool `json:"matched"`
	// DeliveryCount includes replays. Deliveries has the newest 250.
	DeliveryCount int64      `json:"delivery_count"`
	Deliveries    []Delivery `json:"deliveries"`
	// MatchedBy says what an EventFilter's Query matched: event_id, search_key or payload.
	MatchedBy string `json:"matched_by"`
}

// EventFilter says which events to list. It needs either an ID or a Query.
type EventFilter struct {
	// ID is an exact event id, or the original id of an event whose id was converted.
	ID string
	// Query is an event id, a search key, or text in the payload. It is matched as a DeliveryFilter's is, and may take as long.
	Query  string
	Tenant string
	// Since and Until bound the time of arrival, and go only with a Query. Until is exclusive.
	Since, Until time.Time
}

// Events lists events, also those that no endpoint wanted. It needs a key without a tenant.
func (c *Client) Events(ctx context.Context, filter EventFilter) iter.Seq2[FoundEvent, error] {
	return list[FoundEvent](ctx, c, request{method: http.MethodGet, path: []string{"events"}}, map[string]string{
		"id": filter.ID, "q": filter.Query, "tenant": filter.Tenant, "since": formatTime(filter.Since), "until": formatTime(filter.Until),
	})
}
