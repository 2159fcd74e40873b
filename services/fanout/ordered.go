package fanout

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// A tenant that has an ordered endpoint overflows for each source partition by itself, and changes paths only when the path that it
// leaves is empty. docs/develop/fan-out.md says why that keeps the order.

// orderedPartition is what one assignment of a source partition knows of such tenants. routeMu guards it.
type orderedPartition struct {
	owner *consumer.Assignment
	// groups say where the tenants have events in overflow. The partition's commits carry them.
	groups overflowGroups
	// writing has the outputs with events from the direct path that Kafka has not acknowledged yet.
	writing []*output
	// waiting has the overflowing tenants that wait for some of those.
	waiting []*overflowingTenant
}

// inherit starts watching what the partition's previous owner left in overflow, even if no new event comes.
func (f *fanout) inherit(owner *consumer.Assignment) {
	if owner.InheritedState() == "" {
		return
	}
	f.running.Go(func() {
		f.routeMu.Lock()
		defer f.routeMu.Unlock()
		f.orderedPartitionOf(owner)
		background.Signal(f.overflowing.begun)
	})
}

func (f *fanout) orderedPartitionOf(owner *consumer.Assignment) *orderedPartition {
	p := f.overflowing.ordered[owner]
	if p == nil {
		f.dropRevoked()
		p = &orderedPartition{owner: owner, groups: decodeGroups(owner.InheritedState())}
		f.overflowing.ordered[owner] = p
	}
	return p
}

// dropRevoked forgets the partitions that have a new owner, with their held events, which that owner reads again.
func (f *fanout) dropRevoked() {
	revoked := func(owner *consumer.Assignment) bool { return owner != nil && owner.Context().Err() != nil }
	dropped := false
	for owner := range f.overflowing.ordered {
		if revoked(owner) {
			delete(f.overflowing.ordered, owner)
			dropped = true
		}
	}
	if !dropped {
		return
	}
	for key := range f.overflowing.byKey {
		if revoked(key.owner) {
			f.endOverflow(key)
		}
	}
}

// routeOrdered routes an event whose one tenant has an ordered endpoint.
func (f *fanout) routeOrdered(task *consumer.Task, e acceptedEvent, out *output) {
	p := f.orderedPartitionOf(task.Assignment())
	if task.Context().Err() != nil {
		// What is known of the earlier events may have been dropped.
		return
	}
	key := overflowKey{e.GetTenant(), p.owner}
	o := f.overflowing.byKey[key]
	if o == nil && !e.mustOverflow && !p.groups[groupOf(key.budgetKey)].isInherited() {
		if err := f.validate(&e); err != nil {
			f.routeOrReject(task, parseResult{e, err}, out)
			return
		}
		if f.expandNow(e, out) {
			out.addTask(task)
			if f.trackWrites(p, out); !slices.Contains(p.writing, out) {
				p.writing = append(p.writing, out)
			}
			return
		}
	}
	if o == nil {
		o = f.startOrderedOverflow(key, p, out)
		// A shared event is not the tenant's doing, and could be reported for thousands.
		o.reported = e.mustOverflow
	}
	if o.holding || len(o.after) > 0 {
		o.hold(task, e, out)
		return
	}
	out.addTask(task)
	f.trackWrites(p, out)
	f.moveToOverflow(e, o, out)
}

func (f *fanout) startOrderedOverflow(key overflowKey, p *orderedPartition, out *output) *overflowingTenant {
	number := groupOf(key.budgetKey)
	if p.groups[number] == nil {
		p.groups[number] = newOverflowGroup(f.partitionForGroup(out, number, key.budgetKey), -1)
	}
	group := p.groups[number]
	group.tenants++
	o := f.addOverflowing(key, group.partition)
	// A worker could expand the event before Kafka has the deliveries of the earlier ones.
	if o.group, o.after = group, slices.Clone(p.writing); len(o.after) > 0 {
		p.waiting = append(p.waiting, o)
	}
	return o
}

// partitionForGroup prefers the one that the group has for another source partition, so that a tenant's burst occupies only one.
func (f *fanout) partitionForGroup(out *output, number int, tenant string) int32 {
	for _, other := range f.overflowing.ordered {
		if group := other.groups[number]; group != nil {
			return group.partition
		}
	}
	return f.choosePartition(out.ctx, tenant, maxGroupPartitions)
}

// trackWrites makes out call afterWriting for the partition.
func (f *fanout) trackWrites(p *orderedPartition, out *output) {
	if out.ordered == nil {
		out.written = func() { f.afterWriting(out) }
	}
	if !slices.Contains(out.ordered, p) {
		out.ordered = append(out.ordered, p)
	}
}

// afterWriting runs once Kafka has out's records, and before its tasks are finished. So no commit shows an event as finished without
// saying where it waits.
func (f *fanout) afterWriting(out *output) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	isThis := func(other *output) bool { return other == out }
	var released []heldEvent
	for _, p := range out.ordered {
		p.owner.SetState(p.groups.encode())
		p.writing = slices.DeleteFunc(p.writing, isThis)
		p.waiting = slices.DeleteFunc(p.waiting, func(o *overflowingTenant) bool {
			if o.after = slices.DeleteFunc(o.after, isThis); len(o.after) > 0 {
				return false
			}
			released, o.held = append(released, o.held...), nil
			return true
		})
	}
	f.routeHeld(released)
}

// reviewGroups forgets the groups whose events are all expanded, and reports whether any is left.
func (f *fanout) reviewGroups(progress map[int32]consumer.Progress) (anyLeft bool) {
	for _, p := range f.overflowing.ordered {
		if len(p.groups) > 0 {
			p.groups.dropFinished(progress)
			p.owner.SetState(p.groups.encode())
		}
		anyLeft = anyLeft || len(p.groups) > 0
	}
	return anyLeft
}
