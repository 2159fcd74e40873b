package fanout

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

var (
	eventsRead = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_events_total",
		Help: "Usable events that were fanned out. An event for several tenants counts once for each.",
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

// expansion turns one event into its deliveries, at once or a few at a time.
type expansion struct {
	acceptedEvent
	ref string
	// subscribers are the endpoints that are not yet processed.
	subscribers []*endpoint.Endpoint
	filtered    routing.Filters
	span        *tracing.FanOutSpan
	// states has the deliveries that are created but not yet logged.
	states []*hookferryv1.DeliveryState
	// logged says that the log has the payload, and matched that the event has a delivery.
	logged, matched bool
	// onlyIfMatched is set for a broadcast, which leaves no trace with a tenant that gets no delivery.
	onlyIfMatched bool
}

// match is an endpoint that gets a delivery. If its filter failed, the delivery is skipped.
type match struct {
	endpoint  *endpoint.Endpoint
	filterErr error
}

// newExpansion returns nil if the event was erased.
func (f *fanout) newExpansion(e acceptedEvent) *expansion {
	x := &expansion{acceptedEvent: e, ref: e.deriveRef(), filtered: routing.NewFilters(e.Event, f.Versions)}
	if f.EventTypes.Allows(e.GetTenant(), e.GetType()) {
		x.subscribers = f.EndpointCache.Subscribers(e.GetTenant(), e.GetType())
	}
	// Check after reading the subscribers: if the tenant was erased, they may belong to a new tenant with the same name.
	if f.EndpointCache.Erased(e.GetTenant(), x.ref) {
		return nil
	}
	if e.ofBroadcast {
		x.limitToBroadcast()
	}
	x.setOrderingKey(x.subscribers)
	return x
}

// filterNext takes the next subscriber, and reports whether it gets a delivery.
func (x *expansion) filterNext() (match, bool) {
	subscriber := x.subscribers[0]
	x.subscribers = x.subscribers[1:]
	admitted, err := x.filtered.Admit(subscriber)
	return match{subscriber, err}, admitted
}

// newDelivery returns the record of the match's delivery, or nil if that is skipped.
func (f *fanout) newDelivery(x *expansion, to match) *kgo.Record {
	x.matched = true
	id := x.deriveID(ids.Delivery, to.endpoint.ID)
	if to.filterErr != nil && payload.Reason(to.filterErr) == delivery.ConversionError {
		x.states = append(x.states, payload.Failed(&hookferryv1.Delivery{Id: id, EndpointId: to.endpoint.ID, Attempt: 1}, to.filterErr))
		return nil
	}
	if to.filterErr != nil {
		filterErrors.Inc()
		x.states = append(x.states, &hookferryv1.DeliveryState{Id: id, EndpointId: to.endpoint.ID, Status: delivery.Skipped, Reason: delivery.FilterError})
		return nil
	}
	d := &hookferryv1.Delivery{
		Id: id, EndpointId: to.endpoint.ID, EventRef: x.ref, Event: x.Event, Attempt: 1, EndpointsRevision: f.EndpointCache.Revision(),
		Ordered: to.endpoint.Ordered,
	}
	x.span.Propagate(d)
	x.states = append(x.states, delivery.Queued(d))
	return f.Kafka.DeliveryRecordFor(to.endpoint, d)
}

// log adds an entry for the deliveries that were made since the last one. Only the first entry has the payload.
func (x *expansion) log(out *output) {
	if x.onlyIfMatched && !x.matched {
		return
	}
	entry := &hookferryv1.LogEntry{EventRef: x.ref, Event: x.Event, Deliveries: x.states}
	if x.logged {
		if len(x.states) == 0 {
			return
		}
		entry.Event = &hookferryv1.Event{Tenant: x.GetTenant(), Type: x.GetType(), Id: x.GetId()}
	}
	out.addEntry(entry)
	x.states, x.logged = nil, true
}

// end logs the remaining deliveries and counts the event. Call it after the last delivery.
func (x *expansion) end(out *output) {
	x.log(out)
	x.span.End()
	if x.matched {
		eventsRead.Inc()
	} else if !x.onlyIfMatched {
		eventsRead.Inc()
		eventsUnmatched.Inc()
	}
}
