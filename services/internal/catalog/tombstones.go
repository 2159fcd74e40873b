package catalog

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/endpoint"
)

// maxTombstones bounds the deleted endpoints that are remembered, at a few hundred bytes each.
const maxTombstones = 10_000

// tombstones remembers deleted endpoints, so that each delivery that still waits for one costs no query.
// It may forget any: an id that is asked for, and still unknown after the next refresh, gets its tombstone back.
type tombstones struct {
	mu      sync.Mutex
	byID    map[string]*endpoint.Endpoint
	unknown map[string]bool
}

func newTombstones() *tombstones {
	return &tombstones{byID: map[string]*endpoint.Endpoint{}, unknown: map[string]bool{}}
}

// find notes an id that has no tombstone, for the next refresh to settle.
func (t *tombstones) find(id string) *endpoint.Endpoint {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.byID[id]
	if found == nil && len(t.unknown) < maxTombstones {
		t.unknown[id] = true
	}
	return found
}

func (t *tombstones) takeUnknown() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer clear(t.unknown)
	return slices.Collect(maps.Keys(t.unknown))
}

// add makes room by dropping a tombstone at random.
func (t *tombstones) add(id string, deletedAt time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[id] != nil {
		return
	}
	for other := range t.byID {
		if len(t.byID) < maxTombstones {
			break
		}
		delete(t.byID, other)
	}
	t.byID[id] = &endpoint.Endpoint{ID: id, DeletedAt: deletedAt}
}
