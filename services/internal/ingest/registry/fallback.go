package registry

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const (
	// fallbackTTL is how long another topic's schema stands in before the registry is asked again.
	fallbackTTL = time.Minute
	// contextsTTL is how long a fetch relies on what an earlier one has learnt of the registry's contexts.
	contextsTTL = time.Minute
)

// contexts tracks whether an id means the same on every topic, which it does unless the registry has several contexts.
type contexts struct {
	mu       sync.Mutex
	asked    time.Time
	isSingle bool
}

func (c *contexts) refresh(ctx context.Context, a *api, now time.Time) {
	c.mu.Lock()
	isFresh := now.Sub(c.asked) < contextsTTL
	if !isFresh {
		c.asked = now
	}
	c.mu.Unlock()
	if isFresh {
		return
	}
	names, err := get[[]string](ctx, a, "/contexts")
	c.mu.Lock()
	defer c.mu.Unlock()
	// A registry that does not know the route has no contexts.
	c.isSingle = err == nil && len(names) <= 1 || hasStatus(err, http.StatusNotFound)
}

func (c *contexts) areOne() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.isSingle
}

// cacheForAllTopics keeps the result as a fallback for other topics.
func (c *Client) cacheForAllTopics(ctx context.Context, l lookup, a *lookupResult) {
	if a.err == nil {
		c.contexts.refresh(ctx, c.api, c.now())
		_ = c.results.put(lookup{id: l.id}, a, 0, c.now()) // Without room, they wait.
	}
}

// fallback returns what the registry said of the id for another topic, if it is down and would say the same for this one.
func (c *Client) fallback(l lookup, failure error) *lookupResult {
	shared, s := c.cached(lookup{id: l.id})
	isRefused := hasStatus(failure, http.StatusUnauthorized) || hasStatus(failure, http.StatusForbidden)
	if s == nil || isRefused || l.maybeBinary || l.id.number != 0 && !c.contexts.areOne() {
		return nil
	}
	return &lookupResult{schema: shared.schema, fallbackUntil: c.now().Add(fallbackTTL)}
}
