package tuning

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// minHeadroom keeps a small heap from being collected many times a second.
	minHeadroom = 48 << 20
	// minPercent keeps a large heap from doubling, as it would by default.
	minPercent = 60
	// minHeap is the size below which the runtime does not collect, at 100%. It grows with the percentage.
	minHeap = 4 << 20
)

// adjustCollector runs again after each of the collector's cycles.
func adjustCollector(struct{}) {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(sizes)
	debug.SetGCPercent(percentFor(sizes[0].Value.Uint64() + sizes[1].Value.Uint64()))
	// The next cycle frees it. A pointer is never packed together with other small objects.
	runtime.AddCleanup(new(*byte), adjustCollector, struct{}{})
}

// percentFor is how much a heap of this size may grow before it is collected.
func percentFor(live uint64) int {
	return int(max(100*minHeadroom/max(live, minHeap), minPercent)) //nolint:gosec // It is 1,200 at most.
}
