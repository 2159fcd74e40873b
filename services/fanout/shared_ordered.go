package fanout

import (
	"slices"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Broadcasts and long lists wait in overflow apart from their tenants' own events. So a tenant whose ordered endpoint subscribes gets its
// copy apart from the others, by the path of its own events.

// routeNew routes an event that has just been read.
func (f *fanout) routeNew(task *consumer.Task, e acceptedEvent, out *output) {
	ordered, others := f.splitAudience(e)
	if len(ordered) == 0 {
		f.routeDeferredBefore(task, e, out)
		f.route(task, e, out)
		return
	}
	if err := f.validate(&e); err != nil {
		f.routeOrReject(task, parseResult{e, err}, out)
		return
	}
	f.deferCopies(task, e, ordered, out)
	switch {
	case eventrule.IsBroadcast(e.Event):
		e.copiedTo = ordered
	case len(others) > 0:
		e.Tenants = others
	default:
		listsFannedOut.Inc()
		out.addTask(task)
		return
	}
	f.route(task, e, out)
}

// splitAudience returns the tenants of a broadcast or a long list that have an ordered subscriber, and the rest of a list.
func (f *fanout) splitAudience(e acceptedEvent) (ordered, others []string) {
	inOrder := func(tenant string) bool {
		return f.EndpointCache.HasOrdered(tenant) &&
			slices.ContainsFunc(f.EndpointCache.Subscribers(tenant, e.GetType()), func(to *endpoint.Endpoint) bool { return to.Ordered })
	}
	switch {
	case eventrule.IsBroadcast(e.Event):
		return slices.DeleteFunc(f.EndpointCache.OrderedTenants(), func(tenant string) bool { return !inOrder(tenant) }), nil
	case e.budgetKey() != longLists || !slices.ContainsFunc(e.GetTenants(), inOrder):
		return nil, nil
	}
	for _, tenant := range topics.WithoutSkippedTenants(e.GetTenants(), e.source.Headers) {
		if inOrder(tenant) {
			ordered = append(ordered, tenant)
		} else {
			others = append(others, tenant)
		}
	}
	return ordered, others
}
