package fanout

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// A shared event is for a list of tenants, or for all. Each tenant gets a copy, which is an event of its own from then on.

const (
	// maxShortList is the longest list that its tenants' own budgets can hold back. In a longer one, each earns
	// from the others' deliveries what its own cost. See othersShare.
	maxShortList = int(1 / othersShare)
	// All long lists share one budget, in the units of copyCost. The longest list of a small event fits in it.
	listBurst, listPerSecond = 1.5 * eventrule.MaxTenants, 1.5 * eventrule.MaxTenants
	// longLists stands in for their tenant, in that budget and in overflow. No tenant has this name.
	longLists = "(long lists)"

	// clockSkew is how far the clock that dates an endpoint may be ahead of the one that dates a broadcast.
	clockSkew = time.Second
)

var sharedEvents = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "hookferry_shared_events_total",
	Help: "Events for several tenants that were handed to all of them, by kind: list or broadcast.",
}, []string{"kind"})

// Both kinds are exported from the start, so that a rate shows the first event.
var listsFannedOut, broadcastsFannedOut = sharedEvents.WithLabelValues(listForm), sharedEvents.WithLabelValues(broadcastForm)

// copyCost is the least that one tenant of a long list costs. Bytes weigh more than in sendingCost, because the log gets them too.
func copyCost(dataBytes int) float64 { return 1 + float64(dataBytes)/(4<<10) }

// budgetKey names the budget that the event draws on, and the events that it follows into overflow. It is empty for a short list,
// whose copies each have their tenant's.
func (e acceptedEvent) budgetKey() string {
	if len(e.GetTenants()) > maxShortList {
		return longLists
	}
	return e.GetTenant()
}

func isTenant(budgetKey string) bool {
	return budgetKey != longLists && budgetKey != eventrule.AllTenants
}

func (e acceptedEvent) copyFor(tenant string) acceptedEvent {
	e.isCopy, e.ofBroadcast = true, eventrule.IsBroadcast(e.Event)
	e.Event = event.CopyFor(tenant, e.Event)
	return e
}

// deriveRef gives each tenant's copy a ref of its own, so that erasing one or removing its payload leaves the others.
func (e acceptedEvent) deriveRef() string {
	if e.isCopy {
		return e.deriveID(ids.Ref, "for "+e.GetTenant())
	}
	return e.deriveID(ids.Ref, "")
}

// routeList routes a copy for each tenant of a validated event. What is beyond the long lists' budget goes to overflow, as one record.
func (f *fanout) routeList(task *consumer.Task, e acceptedEvent, out *output) {
	tenants := topics.WithoutSkippedTenants(e.GetTenants(), e.source.Headers)
	if e.budgetKey() == longLists {
		tenants = f.routeWithinListBudget(task, e, tenants, out)
	} else {
		for ; len(tenants) > 0; tenants = tenants[1:] {
			f.routeCopy(task, e, tenants[0], out)
		}
	}
	if len(tenants) == 0 {
		listsFannedOut.Inc()
		return
	}
	e.Tenants = tenants
	f.moveToOverflow(e, f.startOverflow(out.ctx, longLists), out)
}

// routeWithinListBudget returns the tenants that it has not reached.
func (f *fanout) routeWithinListBudget(task *consumer.Task, e acceptedEvent, tenants []string, out *output) (rest []string) {
	if f.listSending.balance(longLists) < copyCost(len(e.GetData()))*float64(len(tenants)) {
		return tenants
	}
	// The check above does not know how many endpoints and filters each tenant has.
	for ; len(tenants) > 0 && f.listsHaveBudget(); tenants = tenants[1:] {
		f.chargeLists(e, func() { f.routeCopy(task, e, tenants[0], out) })
	}
	return tenants
}

func (f *fanout) listsHaveBudget() bool {
	return f.listSending.balance(longLists) > 0 && f.listFiltering.balance(longLists) > 0
}

// chargeLists charges the long lists' budgets for what routing one copy of e costs its tenant.
func (f *fanout) chargeLists(e acceptedEvent, route func()) {
	sending, filtering := f.sendingBudget.total(), f.filteringBudget.total()
	route()
	f.listSending.spend(longLists, max(f.sendingBudget.total()-sending, copyCost(len(e.GetData()))))
	f.listFiltering.spend(longLists, f.filteringBudget.total()-filtering)
}

func (f *fanout) routeCopy(task *consumer.Task, e acceptedEvent, tenant string, out *output) {
	// A copy that is held is written later than the others, and the record's offset must wait for it.
	task.Split(2)
	f.route(task, e.copyFor(tenant), out)
}

// tenantsOf lists by name the tenants that an event may reach. The caller must not modify the result.
func (f *fanout) tenantsOf(e acceptedEvent) []string {
	switch {
	case eventrule.IsBroadcast(e.Event):
		return audienceOf(e.source).among(f.EndpointCache.Tenants())
	case eventrule.IsShared(e.Event):
		return slices.Sorted(slices.Values(topics.WithoutSkippedTenants(e.GetTenants(), e.source.Headers)))
	}
	return []string{e.GetTenant()}
}

// expansionFor returns nil if the event is not for that one of its tenants after all.
func (f *fanout) expansionFor(tenant string, e acceptedEvent) *expansion {
	switch {
	case eventrule.IsBroadcast(e.Event) && !f.mayGetBroadcast(tenant, e):
		return nil
	case eventrule.IsShared(e.Event):
		return f.newExpansion(e.copyFor(tenant))
	}
	return f.newExpansion(e)
}

// mayGetBroadcast is asked before a copy and its ids are made, because most tenants may not subscribe.
func (f *fanout) mayGetBroadcast(tenant string, e acceptedEvent) bool {
	return tenant != eventrule.ReservedTenant && len(f.EndpointCache.Subscribers(tenant, e.GetType())) > 0
}

// limitToBroadcast leaves out the endpoints that are newer than the broadcast, which may have waited for long.
func (x *expansion) limitToBroadcast() {
	published := x.arrivedAt
	if first, republished := topics.FirstArrival(x.source.Headers); republished {
		published = first
	}
	firstNewer := ids.Endpoint.Floor(published.Add(clockSkew))
	x.subscribers = slices.DeleteFunc(x.subscribers, func(to *endpoint.Endpoint) bool { return to.ID > firstNewer })
	x.onlyIfMatched = true
}
