package deliverylog

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Filter selects among one tenant's deliveries. A zero field matches everything.
type Filter struct {
	Tenant     string
	EndpointID string
	EventType  string
	EventID    string // Also matches the ids that eventrule.ConvertedIDs gives for it.
	Statuses   []delivery.Status
	// NotReplayed leaves out the deliveries that have a replay, tests, and cancelled ones.
	NotReplayed bool
	// WithCancelled makes NotReplayed keep the cancelled deliveries that have no replay. It is slower.
	WithCancelled bool
	// Missed keeps one delivery for each event that an endpoint has missed: the latest. An event is missed if none of its deliveries to the
	// endpoint was delivered or is pending, and the latest is neither a test nor cancelled. Publications with the same id, type and data
	// are one event, but each is cancelled by itself. An event whose payload was removed cannot be sent again, and is left out.
	Missed bool
	// RetryAfter keeps only those that have had an attempt, and whose next is due after this time.
	RetryAfter time.Time
	// NoFilterErrors leaves out those whose filter failed, or may not have run because their conversion failed.
	NoFilterErrors bool
	// OnlyEndpointDisabled keeps only those that ended because the endpoint was disabled.
	OnlyEndpointDisabled bool
	// ReplaysUntil leaves out the replays that were created at or after this time.
	ReplaysUntil time.Time
	// Since is inclusive and Until exclusive, to the millisecond.
	Since, Until time.Time
	// BeforeID leaves out this id and all later ones.
	BeforeID string
}

// Scan says which matches IDs returns.
type Scan struct {
	// After, if set, leaves out the ids up to and including this one.
	After       string
	Limit       int
	NewestFirst bool
}

// Counted is what CountFromOldest found. Oldest is zero if nothing matches.
type Counted struct {
	Count  int64
	Oldest time.Time
}

// NewestTime is when the newest match was created, or zero if there is none.
func NewestTime(ctx context.Context, log Reader, filter Filter) (time.Time, error) {
	return firstTime(log.IDs(ctx, filter, Scan{Limit: 1, NewestFirst: true}))
}

// OldestTime is when the oldest match was created, or zero if there is none.
func OldestTime(ctx context.Context, log Reader, filter Filter) (time.Time, error) {
	return firstTime(log.IDs(ctx, filter, Scan{Limit: 1}))
}

func firstTime(found []string, err error) (createdAt time.Time, _ error) {
	if len(found) > 0 {
		createdAt, _ = ids.Delivery.Time(found[0])
	}
	return createdAt, err
}
