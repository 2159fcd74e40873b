package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// DeadLetter is a Kafka record that could not be used.
type DeadLetter struct {
	ID string `json:"id"`
	// Group is empty until the projector has given it one.
	Group     string     `json:"group"`
	Reason    string     `json:"reason"`
	Topic     string     `json:"topic"`
	Partition int32      `json:"partition"`
	Offset    int64      `json:"offset"`
	Timestamp time.Time  `json:"timestamp"`
	Record    DeadRecord `json:"record"`
	// RepublishedAt is zero while it waits. CorrectedEventID is set if another value was published in its place.
	RepublishedAt    time.Time `json:"republished_at"`
	CorrectedEventID string    `json:"corrected_event_id"`
	PayloadRemoved   bool      `json:"payload_removed"`
	// MatchedBy says what a DeadLetterFilter's Query matched: event_id, record_key, payload or reason.
	MatchedBy string `json:"matched_by"`
}

// DeadRecord is the record as it was produced. Only an admin key sees header values, and records that are Withheld from others.
type DeadRecord struct {
	Key          []byte            `json:"key_base64"`
	Value        []byte            `json:"value_base64"`
	Headers      map[string]string `json:"headers"`
	Truncated    bool              `json:"truncated"`
	ValueOmitted bool              `json:"value_omitted"`
	Withheld     bool              `json:"withheld"`
}

// DeadLetterCause is why dead letters failed.
type DeadLetterCause struct {
	// Cause is the reason without its offsets, ids, numbers and quoted values. Problem says it in plain words.
	Cause   string `json:"cause"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	// Origin is events, source or internal.
	Origin string `json:"origin"`
}

// DeadLetterGroup is the dead letters of one topic that have one cause.
type DeadLetterGroup struct {
	ID string `json:"id"`
	DeadLetterCause
	Topic       string    `json:"topic"`
	Count       int64     `json:"count"`
	Republished int64     `json:"republished"`
	FirstAt     time.Time `json:"first_at"`
	LastAt      time.Time `json:"last_at"`
	// Tenants names up to 5 of TenantCount.
	TenantCount int64              `json:"tenant_count"`
	Tenants     []DeadLetterTenant `json:"tenants"`
}

// DeadLetterTenant is one tenant's share of a group.
type DeadLetterTenant struct {
	Tenant string `json:"tenant"`
	Count  int64  `json:"count"`
}

// DeadLetterGroups has up to 100 groups, those with the most waiting dead letters first.
type DeadLetterGroups struct {
	Groups []DeadLetterGroup `json:"groups"`
	// Unlisted counts the dead letters of further groups, and Ungrouped those that have no group yet.
	Unlisted  int64     `json:"unlisted"`
	Ungrouped int64     `json:"ungrouped"`
	CountedAt time.Time `json:"counted_at"`
}

// DeadLetterDiagnosis is what can be done about a dead letter, or what became of it.
type DeadLetterDiagnosis struct {
	DeadLetterCause
	// Forecast is accepted, refused, skipped, impossible or unknown for the unchanged record, and republished once it has been.
	Forecast    string `json:"forecast"`
	Why         string `json:"why"`
	Correctable bool   `json:"correctable"`
	// FailedAgainAs is the dead letter that a republished record became, and EventID the event.
	FailedAgainAs string   `json:"failed_again_as"`
	EventID       string   `json:"event_id"`
	EventTenants  []string `json:"event_tenants"`
}

// DeadLetterFilter narrows a list. An empty field matches all.
type DeadLetterFilter struct {
	Group, Tenant string
	// Reason is text that the reason contains.
	Reason string
	// Since and Until bound the time of the Kafka record. Until is exclusive.
	Since, Until time.Time
	// Query is an event id, a record's key, or text in the record or the reason. Only what the API key may read is searched.
	Query string
}

// DeadLetterGroups counts the dead letters by cause.
func (c *Client) DeadLetterGroups(ctx context.Context) (DeadLetterGroups, error) {
	return call[DeadLetterGroups](ctx, c, request{method: http.MethodGet, path: []string{"dead-letter-groups"}})
}

// DeadLetters lists dead letters, newest first, with the first 64 KiB of each value.
func (c *Client) DeadLetters(ctx context.Context, filter DeadLetterFilter) iter.Seq2[DeadLetter, error] {
	return list[DeadLetter](ctx, c, onDeadLetters(http.MethodGet), map[string]string{
		"q": filter.Query, "group": filter.Group, "tenant": filter.Tenant, "reason": filter.Reason,
		"since": formatTime(filter.Since), "until": formatTime(filter.Until),
	})
}

// DeadLetter reads a dead letter with all of its record.
func (c *Client) DeadLetter(ctx context.Context, id string) (DeadLetter, error) {
	return call[DeadLetter](ctx, c, onDeadLetters(http.MethodGet, id))
}

// DeadLetterDiagnosis says whether a dead letter would be accepted now, or what became of it.
func (c *Client) DeadLetterDiagnosis(ctx context.Context, id string) (DeadLetterDiagnosis, error) {
	return call[DeadLetterDiagnosis](ctx, c, onDeadLetters(http.MethodGet, id, "diagnosis"))
}

// RepublishDeadLetter publishes a dead letter again, unchanged. It fails if the record would be refused again.
func (c *Client) RepublishDeadLetter(ctx context.Context, id string) (DeadLetter, error) {
	return call[DeadLetter](ctx, c, onDeadLetters(http.MethodPost, id, "republish"))
}

// CorrectDeadLetter publishes a dead letter of the events topic with another JSON value.
func (c *Client) CorrectDeadLetter(ctx context.Context, id, value string) (DeadLetter, error) {
	return callWith[DeadLetter](ctx, c, onDeadLetters(http.MethodPost, id, "correct"), map[string]string{"value": value})
}

func onDeadLetters(method string, path ...string) request {
	return request{method: method, path: append([]string{"dead-letters"}, path...)}
}
