package fanout

import (
	"context"
	"hash/crc32"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	// loadsMaxAge is how long the loads are cached. Reading them takes two Kafka requests, during which all tenants wait.
	loadsMaxAge = time.Second
	// loadPerTenant is added to a partition's load for each tenant that overflows to it, since more events may follow.
	loadPerTenant = 1000
)

// partitionLoads is how many events waited in each overflow partition at one time.
type partitionLoads struct {
	waiting []int64
	readAt  time.Time
}

// choosePartition returns the least loaded of the first overflow partitions, so that a small burst does not wait behind another
// tenant's large one.
func (f *fanout) choosePartition(ctx context.Context, tenant string, among int) int32 {
	known := &f.overflowing.loads
	if time.Since(known.readAt) > loadsMaxAge {
		if waiting := f.readLoads(ctx); len(waiting) > 0 {
			known.waiting = waiting
		}
		known.readAt = time.Now()
	}
	if len(known.waiting) == 0 {
		return 0
	}
	loads := slices.Clone(known.waiting[:min(among, len(known.waiting))])
	for _, o := range f.overflowing.byKey {
		if int(o.partition) < len(loads) {
			loads[o.partition] += loadPerTenant
		}
	}
	return leastLoaded(loads, tenant)
}

// leastLoaded breaks ties by a hash of the tenant, so that replicas that choose at the same time agree.
func leastLoaded(loads []int64, tenant string) int32 {
	least := slices.Min(loads)
	index := int(crc32.ChecksumIEEE([]byte(tenant)) % uint32(len(loads)))
	for loads[index] != least {
		index = (index + 1) % len(loads)
	}
	return int32(index)
}

// readLoads returns how many events wait in each overflow partition, or nil if Kafka does not respond in time.
func (f *fanout) readLoads(ctx context.Context) []int64 {
	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	topic := f.Kafka.Prefix.Overflow()
	commits, _ := f.Kafka.Admin().FetchOffsets(ctx, f.Kafka.Prefix.Group(topics.Fanout)) // Without them, the emptiest is chosen.
	ends, err := f.Kafka.Admin().ListEndOffsets(ctx, topic)
	if err != nil || ends.Error() != nil {
		return nil
	}
	waiting := make([]int64, len(ends[topic]))
	for index := range waiting {
		waiting[index] = max(ends[topic][int32(index)].Offset-max(commits[topic][int32(index)].At, 0), 0)
	}
	return waiting
}
