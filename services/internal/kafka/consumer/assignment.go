package consumer

import "context"

// Assignment is one period of owning a partition. It lets a service tie other work to that ownership, such as work on the
// partition's rows in a database.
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

// Begin makes a rebalance or a stop wait until End is called. It returns false if either has already started.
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
