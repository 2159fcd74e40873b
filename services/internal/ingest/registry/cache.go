package registry

import (
	"container/list"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// minCacheAge is how long an entry is safe from eviction, so that the record that it was fetched for finds it. Otherwise
	// sources could evict each other's schemas for ever, and none would advance.
	minCacheAge = 30 * time.Second
	// entryBytes is what an entry takes beside its schema, with the longest topic and error.
	entryBytes = 1 << 10
)

var errCacheFull = errors.New("the cache is full of schemas that were fetched just now")

type entry[V any] struct {
	value V
	bytes int
	added time.Time
	used  atomic.Bool
}

// cache holds values up to a number of bytes, and evicts those that were not used lately.
type cache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]*entry[V]
	// queue has the keys in the order in which they are considered for eviction.
	queue list.List
	free  int
}

func newCache[K comparable, V any](bytes int) *cache[K, V] {
	return &cache[K, V]{entries: map[K]*entry[V]{}, free: bytes}
}

// get returns the zero value for a key that is not there.
func (c *cache[K, V]) get(key K) (value V) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.entries[key]
	if e == nil {
		return value
	}
	if !e.used.Load() {
		e.used.Store(true)
	}
	return e.value
}

// put assumes that a key's new value has the size of its old one.
func (c *cache[K, V]) put(key K, value V, bytes int, now time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[key]; old != nil {
		old.value, old.added = value, now
		return nil
	}
	e := &entry[V]{value: value, bytes: bytes + entryBytes, added: now}
	if !c.makeRoom(e.bytes, now) {
		return errCacheFull
	}
	c.entries[key], c.free = e, c.free-e.bytes
	c.queue.PushBack(key)
	return nil
}

// makeRoom goes round at most twice, because the first round may only clear the marks of use.
func (c *cache[K, V]) makeRoom(bytes int, now time.Time) bool {
	for turns := 2 * c.queue.Len(); c.free < bytes && turns > 0 && c.queue.Len() > 0; turns-- {
		next := c.queue.Front()
		key := next.Value.(K)
		if e := c.entries[key]; e.used.Swap(false) || now.Sub(e.added) < minCacheAge {
			c.queue.MoveToBack(next)
		} else {
			c.free += e.bytes
			c.queue.Remove(next)
			delete(c.entries, key)
		}
	}
	return c.free >= bytes
}
