package sender

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

func (b *backlogWorker) addPartition(owner *consumer.Assignment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owners, b.unswept = append(b.owners, owner), true
}

func (b *backlogWorker) owns(partition int32) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.owners, func(owner *consumer.Assignment) bool { return owner.Partition() == partition && !owner.Leaving() })
}

// sweepNew sweeps at once if a partition was just assigned. The previous owner may have parked records without committing them,
// and a lane that did not know of those rows would send them twice.
func (b *backlogWorker) sweepNew(ctx context.Context) {
	b.mu.Lock()
	unswept := b.unswept
	b.mu.Unlock()
	// TryLock, because the worker may be waiting for the database, and that must not block new records.
	if unswept && !b.endpoints.storeDown.Load() && b.busy.TryLock() {
		defer b.busy.Unlock()
		b.sweep(ctx)
	}
}

// sweep tells each lane how many rows it has in SQL, which finds the rows that another sender parked. The caller holds busy.
func (b *backlogWorker) sweep(ctx context.Context) {
	owners := b.currentOwners()
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	// An error is ignored: endpointView reports a database outage, and the next sweep tries again.
	sizes, err := b.Backlog.Sizes(ctx)
	if err != nil {
		return
	}
	sizes = slices.DeleteFunc(sizes, func(size backlog.KeySize) bool { return owners[size.Partition] == nil })
	keys := make([]laneKey, len(sizes))
	for i, size := range sizes {
		keys[i] = laneKey{owners[size.Partition], size.EndpointID}
	}
	// A lane must know of a pause or a Retry-After before it reads its first row.
	b.endpoints.refresh(context.WithoutCancel(ctx), b.lanes.endpointsWithoutLane(keys))
	var parked int64
	for i, size := range sizes {
		b.lanes.noteRows(keys[i], size.Size)
		parked += size.Size
	}
	parkedDeliveries.Set(float64(parked))
}

// currentOwners returns the assignments by partition. It also closes the lanes of revoked partitions.
func (b *backlogWorker) currentOwners() map[int32]*consumer.Assignment {
	b.mu.Lock()
	before := len(b.owners)
	b.owners, b.unswept = slices.DeleteFunc(b.owners, (*consumer.Assignment).Leaving), false
	someLeft := len(b.owners) < before
	b.mu.Unlock()
	if someLeft {
		b.lanes.forget(time.Time{})
	}
	return b.ownersByPartition()
}

func (b *backlogWorker) ownersByPartition() map[int32]*consumer.Assignment {
	b.mu.Lock()
	defer b.mu.Unlock()
	owners := make(map[int32]*consumer.Assignment, len(b.owners))
	for _, owner := range b.owners {
		if !owner.Leaving() {
			owners[owner.Partition()] = owner
		}
	}
	return owners
}
