package fanout

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// A step makes copies for this much copyCost. Other events are routed during the pause that follows.
	deferredPerStep, deferredPause = 500, 10 * time.Millisecond
	// maxDeferred bounds the copies that one replica defers, which take about 100 bytes each. Beyond it, they are made at once.
	maxDeferred = 500_000
)

// deferredCopies are the copies of broadcasts and long lists that tenants with ordered endpoints have yet to get. Making them all at once
// would hold up every other tenant. routeMu guards it.
type deferredCopies struct {
	// byPartition has each tenant's events, oldest first, for the source partitions that have any.
	byPartition  map[*consumer.Assignment]map[string][]*deferredEvent
	count, limit int
}

// deferredEvent is a validated shared event. Its task has a part for each copy.
type deferredEvent struct {
	acceptedEvent
	task *consumer.Task
}

// deferCopies notes that the tenants must get their copies before any later event of the task's partition.
func (f *fanout) deferCopies(task *consumer.Task, e acceptedEvent, tenants []string, out *output) {
	owner := task.Assignment()
	deferred := f.deferred.byPartition[owner]
	if deferred == nil {
		deferred = make(map[string][]*deferredEvent, len(tenants))
		f.deferred.byPartition[owner] = deferred
		f.running.Go(func() { f.routeDeferredInSteps(out.ctx, owner) })
	}
	task.Split(1 + len(tenants))
	event := &deferredEvent{e, task}
	for _, tenant := range tenants {
		deferred[tenant] = append(deferred[tenant], event)
		if f.deferred.count++; f.deferred.count > f.deferred.limit {
			f.routeDeferred(deferred, tenant, out, f.routeDeferredCopy)
		}
	}
}

// routeDeferredBefore makes the deferred copies of a new event's tenants. Only their own budgets apply, so that their events
// need not wait behind all other tenants' copies.
func (f *fanout) routeDeferredBefore(task *consumer.Task, e acceptedEvent, out *output) {
	deferred := f.deferred.byPartition[task.Assignment()]
	if deferred == nil || e.budgetKey() == longLists {
		return
	}
	f.routeDeferred(deferred, e.GetTenant(), out, f.route)
	for _, tenant := range e.GetTenants() {
		f.routeDeferred(deferred, tenant, out, f.route)
	}
}

// routeDeferred routes a tenant's copies, and returns their cost.
func (f *fanout) routeDeferred(deferred map[string][]*deferredEvent, tenant string, out *output, route func(*consumer.Task, acceptedEvent, *output)) (cost float64) {
	for _, e := range deferred[tenant] {
		if cost += copyCost(len(e.GetData())); eventrule.IsBroadcast(e.Event) && !f.mayGetBroadcast(tenant, e.acceptedEvent) {
			out.addTask(e.task)
		} else {
			route(e.task, e.copyFor(tenant), out)
		}
	}
	f.deferred.count -= len(deferred[tenant])
	delete(deferred, tenant)
	return cost
}

// routeDeferredInSteps returns once the partition has no deferred copies, or has a new owner.
func (f *fanout) routeDeferredInSteps(ctx context.Context, owner *consumer.Assignment) {
	for refreshedAt := time.Now(); ; {
		// There may be no poll to notice an erasure. This fails only for a new owner, and the step then drops the copies.
		f.refreshIfStale(owner.Context(), &refreshedAt)
		out := f.newOutput(ctx)
		more := f.routeSomeDeferred(owner, out)
		if out.finish(); !more {
			return
		}
		background.Sleep(owner.Context(), deferredPause)
	}
}

func (f *fanout) routeSomeDeferred(owner *consumer.Assignment, out *output) (more bool) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	deferred, cost := f.deferred.byPartition[owner], 0.0
	for tenant, events := range deferred {
		if owner.Context().Err() != nil {
			f.deferred.count -= len(events)
		} else if cost >= deferredPerStep {
			return true
		} else {
			cost += f.routeDeferred(deferred, tenant, out, f.routeDeferredCopy)
		}
	}
	delete(f.deferred.byPartition, owner)
	return false
}

// routeDeferredCopy routes a copy. Beyond the long lists' budgets, it goes to overflow as its tenant's own event.
func (f *fanout) routeDeferredCopy(task *consumer.Task, e acceptedEvent, out *output) {
	if e.mustOverflow = !f.listsHaveBudget(); e.mustOverflow {
		f.route(task, e, out)
	} else {
		f.chargeLists(e, func() { f.route(task, e, out) })
	}
}
