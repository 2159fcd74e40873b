package fanout

import (
	"cmp"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// defaultOrderingKey is the ordering key of an event that names none.
func (e acceptedEvent) defaultOrderingKey() string {
	return e.origin.DefaultOrderingKey(cmp.Or(e.original, e.source))
}

// setOrderingKey gives the event its default key only if a subscriber needs one, so that other tenants' records' keys are not stored.
func (e acceptedEvent) setOrderingKey(subscribers []*endpoint.Endpoint) {
	if e.GetOrderingKey() == "" && slices.ContainsFunc(subscribers, (*endpoint.Endpoint).UsesOrderingKey) {
		e.OrderingKey = e.defaultOrderingKey()
	}
}
