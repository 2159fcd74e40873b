package filter

import (
	"sync"
	"time"
)

// keptUnused is how long a compiled filter is kept, at least, after its last use.
const keptUnused = time.Hour

// Cache compiles each expression once. The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu sync.Mutex
	// At each turn, what is still in older is dropped.
	recent, older map[string]compiled
	turnedAt      time.Time
}

type compiled = func() (*Filter, error)

// Matches is Compile and Filter.Matches.
func (c *Cache) Matches(expression string, e *Event) (bool, error) {
	f, err := c.find(expression)()
	if err != nil {
		return false, err
	}
	return f.Matches(e)
}

func (c *Cache) find(expression string) compiled {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.turnedAt) > keptUnused {
		c.recent, c.older, c.turnedAt = map[string]compiled{}, c.recent, time.Now()
	}
	found := c.recent[expression]
	if found == nil {
		if found = c.older[expression]; found == nil {
			found = sync.OnceValues(func() (*Filter, error) { return Compile(expression) })
		}
		c.recent[expression] = found
	}
	return found
}
