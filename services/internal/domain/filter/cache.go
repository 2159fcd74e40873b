package filter

import (
	"sync"
	"time"
)

const (
	// idleTTL is how long a compiled filter is kept after its last use, while there is room.
	idleTTL = time.Hour
	// generationBytes bounds each of the cache's two generations.
	generationBytes = 24 << 20
	// compiledBytesPerStep converts a compiled filter's size into the steps charged for compiling it.
	compiledBytesPerStep = 2
)

// Cache holds compiled filters, and evicts those that are not used. The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu sync.Mutex
	// There are two generations. rotate drops older, and recent takes its place. A hit in older is copied to recent.
	recent, older map[string]compiled
	recentBytes   int
	rotatedAt     time.Time
}

type compiled struct {
	filter *Filter
	err    error
	bytes  int
}

// Matches compiles the expression unless it is cached, and reports whether the event passes.
func (c *Cache) Matches(expression string, e *Event) (bool, error) {
	found, isCached := c.find(expression)
	if !isCached {
		found = compile(expression)
		e.steps += found.bytes / compiledBytesPerStep
		c.mu.Lock()
		c.keep(expression, found)
		c.mu.Unlock()
	}
	if found.err != nil {
		return false, found.err
	}
	return found.filter.Matches(e)
}

func compile(expression string) compiled {
	f, err := Compile(expression)
	if err != nil {
		return compiled{err: err, bytes: programBytes + len(expression)}
	}
	return compiled{filter: f, bytes: f.bytes + len(expression)}
}

func (c *Cache) find(expression string) (compiled, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.rotatedAt) > idleTTL {
		c.rotate()
	}
	found, isCached := c.recent[expression]
	if !isCached {
		if found, isCached = c.older[expression]; isCached {
			c.keep(expression, found)
		}
	}
	return found, isCached
}

func (c *Cache) keep(expression string, found compiled) {
	if c.recentBytes+found.bytes > generationBytes {
		c.rotate()
	}
	c.recent[expression] = found
	c.recentBytes += found.bytes
}

func (c *Cache) rotate() {
	c.recent, c.older, c.recentBytes, c.rotatedAt = map[string]compiled{}, c.recent, 0, time.Now()
}
