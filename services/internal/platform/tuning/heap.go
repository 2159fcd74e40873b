package tuning

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A collection's work is in following pointers, and payloads have none. So the room to grow follows the part of the heap that has
// pointers: many small deliveries are collected less often, and a few large ones take less memory.
const (
	headroomFactor           = 6
	minHeadroom, maxHeadroom = 32 << 20, 48 << 20
	// minPercent keeps a heap of any size from being collected all the time.
	minPercent = 40
	// minHeap is the size below which the runtime does not collect, at 100%. It grows with the percentage.
	minHeap = 4 << 20
)

// adjustCollector runs again after each of the collector's cycles.
func adjustCollector(struct{}) {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(sizes)
	debug.SetGCPercent(percentFor(sizes[0].Value.Uint64()+sizes[1].Value.Uint64(), sizes[2].Value.Uint64()))
	// The next cycle frees it. A pointer is never packed together with other small objects.
	runtime.AddCleanup(new(*byte), adjustCollector, struct{}{})
}

// percentFor is how much a heap may grow before it is collected. scanned is the part of live that may hold pointers.
func percentFor(live, scanned uint64) int {
	// It keeps up with scanned, or the cost of each delivery would grow with the number of endpoints.
	headroom := max(min(headroomFactor*scanned, maxHeadroom), minHeadroom, scanned)
	return int(max(100*headroom/max(live, minHeap), minPercent)) //nolint:gosec // Sizes of memory fit.
}
