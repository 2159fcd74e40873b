package registry

import (
	"container/list"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// minStay is how long an entry is safe from eviction, so that the record that it was fetched for finds it. Otherwise
	// sources could evict each other's schemas for ever, and none would advance.
	minStay = 30 * time.Second
	// entryBytes is what an entry takes beside its schema, with the longest topic and error.
	entryBytes = 1 << 10
)

var errCacheFull = errors.New("the cache is full of schemas that were fetched just now")

// entry is a schema, or why there is none.
type entry struct {
	decode decoder
	err    error
	bytes  int
	added  time.Time
	used   atomic.Bool
}

// cache holds entries up to a number of bytes, and evicts those that were not used lately.
type cache struct {
	mu      sync.RWMutex
	entries map[lookup]*entry
	// queue has the lookups in the order in which they are considered for eviction.
	queue list.List
	free  int
}

func newCache(bytes int) *cache { return &cache{entries: map[lookup]*entry{}, free: bytes} }

func (c *cache) get(l lookup) *entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.entries[l]
	if e != nil && !e.used.Load() {
		e.used.Store(true)
	}
	return e
}

func (c *cache) put(l lookup, e *entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.bytes += entryBytes
	if old := c.entries[l]; old != nil {
		// Only the note that a schema is unknown is ever replaced, by one of the same size.
		c.entries[l] = e
		return nil
	}
	if !c.makeRoom(e.bytes, e.added) {
		return errCacheFull
	}
	c.entries[l], c.free = e, c.free-e.bytes
	c.queue.PushBack(l)
	return nil
}

// makeRoom goes round at most twice, because the first round may only clear the marks of use.
func (c *cache) makeRoom(bytes int, now time.Time) bool {
	for turns := 2 * c.queue.Len(); c.free < bytes && turns > 0 && c.queue.Len() > 0; turns-- {
		next := c.queue.Front()
		l := next.Value.(lookup)
		if e := c.entries[l]; e.used.Swap(false) || now.Sub(e.added) < minStay {
			c.queue.MoveToBack(next)
		} else {
			c.free += e.bytes
			c.queue.Remove(next)
			delete(c.entries, l)
		}
	}
	return c.free >= bytes
}
