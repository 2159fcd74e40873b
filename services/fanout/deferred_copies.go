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
	owedPerStep, owedPause = 500, 10 * time.Millisecond
	// maxOwed bounds the copies that one replica owes, which take about 100 bytes each. Beyond it, they are made at once.
	maxOwed = 500_000
)

// owedCopies are the copies of broadcasts and long lists that tenants with ordered endpoints have yet to get. Making them all at once
// would hold up every other tenant. routeMu guards it.
type owedCopies struct {
	// byPartition has each tenant's, oldest first, for the source partitions that owe any.
	byPartition  map[*consumer.Assignment]map[string][]*owedEvent
	count, limit int
}

// owedEvent is a validated shared event. Its task has a part for each copy.
type owedEvent struct {
	acceptedEvent
	task *consumer.Task
}

// owe notes that the tenants must get their copies before any later event of the task's partition.
func (f *fanout) owe(task *consumer.Task, e acceptedEvent, tenants []string, out *output) {
	owner := task.Assignment()
	owed := f.owed.byPartition[owner]
	if owed == nil {
		owed = make(map[string][]*owedEvent, len(tenants))
		f.owed.byPartition[owner] = owed
		f.running.Go(func() { f.settleInSteps(out.ctx, owner) })
	}
	task.Split(1 + len(tenants))
	event := &owedEvent{e, task}
	for _, tenant := range tenants {
		owed[tenant] = append(owed[tenant], event)
		if f.owed.count++; f.owed.count > f.owed.limit {
			f.settle(owed, tenant, out, f.routeWithinListsBudget)
		}
	}
}

// settleBefore makes the copies that a new event's tenants are owed. Only their own budgets apply, so that their events need not
// wait behind all other tenants' copies.
func (f *fanout) settleBefore(task *consumer.Task, e acceptedEvent, out *output) {
	owed := f.owed.byPartition[task.Assignment()]
	if owed == nil || e.payer() == longLists {
		return
	}
	f.settle(owed, e.GetTenant(), out, f.route)
	for _, tenant := range e.GetTenants() {
		f.settle(owed, tenant, out, f.route)
	}
}

// settle routes a tenant's copies, and returns their cost.
func (f *fanout) settle(owed map[string][]*owedEvent, tenant string, out *output, route func(*consumer.Task, acceptedEvent, *output)) (cost float64) {
	for _, e := range owed[tenant] {
		if cost += copyCost(len(e.GetData())); eventrule.IsBroadcast(e.Event) && !f.mayGetBroadcast(tenant, e.acceptedEvent) {
			out.addTask(e.task)
		} else {
			route(e.task, e.copyFor(tenant), out)
		}
	}
	f.owed.count -= len(owed[tenant])
	delete(owed, tenant)
	return cost
}

// settleInSteps returns once the partition owes nothing, or has a new owner.
func (f *fanout) settleInSteps(ctx context.Context, owner *consumer.Assignment) {
	for refreshedAt := time.Now(); ; {
		// There may be no poll to notice an erasure. This fails only for a new owner, and the step then drops the copies.
		f.refreshIfStale(owner.Context(), &refreshedAt)
		out := f.newOutput(ctx)
		more := f.settleSome(owner, out)
		if out.finish(); !more {
			return
		}
		background.Sleep(owner.Context(), owedPause)
	}
}

func (f *fanout) settleSome(owner *consumer.Assignment, out *output) (more bool) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	owed, cost := f.owed.byPartition[owner], 0.0
	for tenant, events := range owed {
		if owner.Context().Err() != nil {
			f.owed.count -= len(events)
		} else if cost >= owedPerStep {
			return true
		} else {
			cost += f.settle(owed, tenant, out, f.routeWithinListsBudget)
		}
	}
	delete(f.owed.byPartition, owner)
	return false
}

// routeWithinListsBudget routes a copy. Beyond the long lists' budgets, it goes to overflow as its tenant's own event.
func (f *fanout) routeWithinListsBudget(task *consumer.Task, e acceptedEvent, out *output) {
	if e.mustOverflow = !f.listsHaveBudget(); e.mustOverflow {
		f.route(task, e, out)
	} else {
		f.chargeLists(e, func() { f.route(task, e, out) })
	}
}
