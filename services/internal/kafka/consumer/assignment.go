package consumer

import "context"

// Assignment is one spell of owning a partition. It lets a service tie work that
// is not a record, such as the partition's rows in a database, to that ownership.
type Assignment partition

// Partition is the partition's number.
func (a *Assignment) Partition() int32 { return a.index }

// Context ends when the partition is no longer ours.
func (a *Assignment) Context() context.Context { return a.ctx }

// Leaving reports whether a rebalance or a stop has begun to take the partition.
func (a *Assignment) Leaving() bool { return a.leaving.Load() }

// Full reports whether the partition's further records wait for room in the window.
func (a *Assignment) Full() bool {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	return a.full
}

// Begin makes a rebalance or a stop wait for a call of End. It returns false if one is under way.
func (a *Assignment) Begin() bool {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	if a.drained == nil {
		a.begun++
	}
	return a.drained == nil
}

// End follows a Begin that returned true.
func (a *Assignment) End() {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	(*partition)(a).endWork()
}
