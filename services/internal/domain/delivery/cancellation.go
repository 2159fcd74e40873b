package delivery

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Cancellation ends the waiting deliveries of the events that arrived in a span of time.
type Cancellation struct {
	// Tenant and EventType, which is a pattern, are empty for all.
	Tenant, EventType string
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
	// MadeAt spares the replays that are asked for later.
	MadeAt time.Time
}

// Covers reports whether d is cancelled. A replay goes by its event's arrival, not by its own creation.
func (c Cancellation) Covers(d *hookferryv1.Delivery) bool {
	createdAt, _ := ids.Delivery.Time(d.GetId())
	arrivedAt, _ := ids.Ref.Time(d.GetEventRef())
	return createdAt.Before(c.MadeAt) && !arrivedAt.Before(c.Since) && arrivedAt.Before(c.Until) &&
		(c.Tenant == "" || c.Tenant == d.GetEvent().GetTenant()) &&
		(c.EventType == "" || endpoint.Subscription{c.EventType}.Matches(d.GetEvent().GetType()))
}

// Cancellations is all of them. Its zero value covers nothing.
type Cancellations struct {
	all []Cancellation
	// horizon is the lowest id that none covers, which spares new deliveries all but one comparison.
	horizon string
}

// NewCancellations keeps the slice.
func NewCancellations(all []Cancellation) Cancellations {
	set := Cancellations{all: all}
	for _, c := range all {
		set.horizon = max(set.horizon, ids.Delivery.Floor(c.MadeAt))
	}
	return set
}

// Cover reports whether any covers d.
func (s Cancellations) Cover(d *hookferryv1.Delivery) bool {
	return d.GetId() < s.horizon && slices.ContainsFunc(s.all, func(c Cancellation) bool { return c.Covers(d) })
}
