package delivery

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Cancellation ends the waiting deliveries of the events that arrived in a span of time, and keeps the missed ones from being recovered.
type Cancellation struct {
	// Tenant and EventType, which is a pattern, are empty for all.
	Tenant, EventType string
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
	// MadeAt is when the cancellation was requested. Replays created after it are not cancelled.
	MadeAt time.Time
}

// Covers reports whether d is cancelled. For a replay too, Since and Until apply to when its event arrived.
func (c Cancellation) Covers(d *hookferryv1.Delivery) bool {
	createdAt, _ := ids.Delivery.Time(d.GetId())
	arrivedAt, _ := ids.Ref.Time(d.GetEventRef())
	return createdAt.Before(c.MadeAt) && !arrivedAt.Before(c.Since) && arrivedAt.Before(c.Until) &&
		(c.Tenant == "" || c.Tenant == d.GetEvent().GetTenant()) &&
		(c.EventType == "" || endpoint.Subscription{c.EventType}.Matches(d.GetEvent().GetType()))
}

// CancelledEntry logs d as cancelled, in place of any state but delivered. Its event then no longer counts as missed.
func CancelledEntry(d *hookferryv1.Delivery) *hookferryv1.LogEntry {
	return LogEntry(d, EndWithoutAttempt(d, Cancelled).State)
}

// Cancellations is a set of cancellations. Its zero value covers nothing.
type Cancellations struct {
	all []Cancellation
	// horizon is the lowest delivery id that is newer than every cancellation, so new deliveries need only one comparison.
	horizon string
}

// NewCancellations makes a set. It does not copy the slice.
func NewCancellations(all []Cancellation) Cancellations {
	set := Cancellations{all: all}
	for _, c := range all {
		set.horizon = max(set.horizon, ids.Delivery.Floor(c.MadeAt))
	}
	return set
}

// Cover reports whether any of the cancellations covers d.
func (s Cancellations) Cover(d *hookferryv1.Delivery) bool {
	return d.GetId() < s.horizon && slices.ContainsFunc(s.all, func(c Cancellation) bool { return c.Covers(d) })
}

// MadeBefore returns the cancellations that are older than a time.
func (s Cancellations) MadeBefore(at time.Time) Cancellations {
	return NewCancellations(slices.DeleteFunc(slices.Clone(s.all), func(c Cancellation) bool { return !c.MadeAt.Before(at) }))
}
