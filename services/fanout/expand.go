package fanout

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/filter"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
)

var (
	eventsRead = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_events_total",
		Help: "Usable events that were fanned out.",
	})
	eventsUnmatched = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_unmatched_events_total",
		Help: "Usable events that no endpoint subscribed to.",
	})
	filterErrors = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_filter_errors_total",
		Help: "Deliveries that were skipped because their endpoint's filter could not be evaluated.",
	})
)

// filters is one for the process, since an expression compiles the same for any endpoint.
var filters filter.Cache

// expand adds the event's deliveries to the batch, and returns its log entry, or nil if it was erased.
func (f *fanout) expand(accepted acceptedEvent, batch *kafka.Batch) *hookferryv1.LogEntry {
	entry := &hookferryv1.LogEntry{EventRef: accepted.deriveID(ids.Ref, ""), Event: accepted.Event}
	subscribers := f.Catalog.Subscribers(accepted.GetTenant(), accepted.GetType())
	// The tenant's name may have a new owner by now.
	if f.Catalog.Erased(accepted.GetTenant(), entry.GetEventRef()) {
		return nil
	}
	span := f.Tracer.FanOut(accepted.source, accepted.Event)
	defer span.End()
	if !f.EventTypes.Allows(accepted.GetTenant(), accepted.GetType()) {
		subscribers = nil
	}
	var filtered *filter.Event
	for _, subscriber := range subscribers {
		var filterErr error
		if subscriber.Filter != "" {
			if filtered == nil {
				filtered = &filter.Event{Type: accepted.GetType(), Data: accepted.GetData()}
			}
			var wanted bool
			if wanted, filterErr = filters.Matches(subscriber.Filter, filtered); !wanted && filterErr == nil {
				continue
			}
		}
		d := &hookferryv1.Delivery{
			Id:         accepted.deriveID(ids.Delivery, subscriber.ID),
			EndpointId: subscriber.ID,
			EventRef:   entry.GetEventRef(),
			Event:      accepted.Event,
			Attempt:    1,
		}
		if filterErr != nil {
			filterErrors.Inc()
			entry.Deliveries = append(entry.Deliveries, &hookferryv1.DeliveryState{
				Id: d.GetId(), EndpointId: subscriber.ID, Status: delivery.Skipped, Reason: delivery.FilterError,
			})
			continue
		}
		span.PassOn(d)
		batch.Add(f.Kafka.Prefix.DeliveryRecord(d))
		entry.Deliveries = append(entry.Deliveries, delivery.Queued(d))
	}
	eventsRead.Inc()
	if len(entry.GetDeliveries()) == 0 {
		eventsUnmatched.Inc()
	}
	return entry
}
