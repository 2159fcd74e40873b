package delivery

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/ids"
)

// Cancellation ends the waiting deliveries that were created in a span of time. A later replay is not among them.
type Cancellation struct {
	// Tenant and EventType, which is a pattern, are empty for all.
	Tenant, EventType string
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
}

// Covers reports whether the delivery with this id, of this event, is cancelled.
func (c Cancellation) Covers(id string, e *hookferryv1.Event) bool {
	createdAt, _ := ids.Delivery.Time(id)
	return !createdAt.Before(c.Since) && createdAt.Before(c.Until) && (c.Tenant == "" || c.Tenant == e.GetTenant()) &&
		(c.EventType == "" || endpoint.Subscription{c.EventType}.Matches(e.GetType()))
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
		set.horizon = max(set.horizon, ids.Delivery.Floor(c.Until))
	}
	return set
}

// Cover reports whether any covers d.
func (s Cancellations) Cover(d *hookferryv1.Delivery) bool {
	return d.GetId() < s.horizon && slices.ContainsFunc(s.all, func(c Cancellation) bool { return c.Covers(d.GetId(), d.GetEvent()) })
}
