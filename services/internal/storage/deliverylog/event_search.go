package deliverylog

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// EventSearcher finds events whether or not they have a delivery. Its lists are newest first, and have refs for cursors.
type EventSearcher interface {
	// FindEvents lists, without their deliveries, the events that a term names as it does for Find. It uses indexes.
	FindEvents(ctx context.Context, terms []string, filter EventFilter, page storage.Page) (storage.List[*Event], error)
	// GrepEvents lists, without their deliveries, the events whose payload has the text. It takes steps as Grep does.
	GrepEvents(ctx context.Context, text Text, filter EventFilter, page storage.Page, stop time.Time) (storage.Scanned[*Event], error)
	// AddDeliveries gives each event its Deliveries and its DeliveryCount.
	AddDeliveries(ctx context.Context, events []*Event) error
	// Outcomes returns, by ref, the outcome of each event that has a delivery.
	Outcomes(ctx context.Context, events []*Event) (map[string]Outcome, error)
}

// EventFilter selects among events. A zero field matches everything.
type EventFilter struct {
	Tenant string
	// Since is inclusive and Until exclusive. They go by the time at which an event was received.
	Since, Until time.Time
}

// Refs is the range of refs that a page covers. from is inclusive and before exclusive.
func (f EventFilter) Refs(page storage.Page) (from, before string) {
	if before = page.UpperBound(); !f.Until.IsZero() {
		before = min(before, ids.Ref.Floor(f.Until))
	}
	return ids.Ref.Floor(f.Since), before
}

// RefOf is for storage.CutPage.
func RefOf(e *Event) string { return e.Ref }

// Outcome counts an event's endpoints, each once. An endpoint with several deliveries, such as replays, counts under the first of these
// that any of them has.
type Outcome struct{ Delivered, Pending, Failed, Skipped int64 }

// Add counts endpoints, given the lowest and the highest status of each one's deliveries.
func (o Outcome) Add(lowest, highest delivery.Status, endpoints int64) Outcome {
	switch {
	case highest == delivery.Delivered:
		o.Delivered += endpoints
	case lowest == delivery.Pending:
		o.Pending += endpoints
	case highest == delivery.Failed:
		o.Failed += endpoints
	default:
		o.Skipped += endpoints
	}
	return o
}
