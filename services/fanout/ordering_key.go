package fanout

import (
	"cmp"
	"slices"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// defaultOrderingKey is the ordering key of an event that names none.
func (e acceptedEvent) defaultOrderingKey() string {
	return e.origin.DefaultOrderingKey(cmp.Or(e.original, e.source))
}

// setOrderingKey gives the event its default key only if a subscriber needs one, so that other tenants' records' keys are not stored.
func (e acceptedEvent) setOrderingKey(subscribers []*endpoint.Endpoint) {
	if e.GetOrderingKey() != "" || !slices.ContainsFunc(subscribers, (*endpoint.Endpoint).UsesOrderingKey) {
		return
	}
	// The record's key is often one tenant's name, which the others may not see. A queue keeps the order only if it gets the same text
	// as for the tenant's own events.
	if e.OrderingKey = e.defaultOrderingKey(); e.isCopy && !slices.ContainsFunc(subscribers, isOrderedQueue) {
		e.OrderingKey = eventrule.HideOrderingKey(e.GetOrderingKey())
	}
}

func isOrderedQueue(e *endpoint.Endpoint) bool {
	return e.Ordered && (e.Kind == endpoint.SQS || e.Kind == endpoint.Kafka)
}
