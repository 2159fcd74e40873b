package expr

import (
	"sync"
	"time"
)

const (
	// idleTTL is how long a compiled expression is kept after its last use, while there is room.
	idleTTL = time.Hour
	// generationBytes bounds each of the cache's two generations.
	generationBytes = 24 << 20
	// compiledBytesPerStep converts a compiled expression's size into the steps charged for compiling it.
	compiledBytesPerStep = 2
)

// Cache holds one language's compiled expressions, and evicts those that are not used. It is safe for concurrent use.
type Cache struct {
	Language *Language

	mu sync.Mutex
	// There are two generations. rotate drops older, and recent takes its place. A hit in older is copied to recent.
	recent, older map[string]compiled
	recentBytes   int
	rotatedAt     time.Time
}

type compiled struct {
	program *Program
	err     error
	bytes   int
}

// Program compiles the expression unless it is cached, and adds that work to the input's steps.
func (c *Cache) Program(expression string, in Input) (*Program, error) {
	found, isCached := c.find(expression)
	if !isCached {
		found = c.compile(expression)
		in.usage().steps += found.bytes / compiledBytesPerStep
		c.mu.Lock()
		c.keep(expression, found)
		c.mu.Unlock()
	}
	return found.program, found.err
}

func (c *Cache) compile(expression string) compiled {
	p, err := c.Language.Compile(expression)
	if err != nil {
		return compiled{err: err, bytes: programBytes + len(expression)}
	}
	return compiled{program: p, bytes: p.bytes + len(expression)}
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
