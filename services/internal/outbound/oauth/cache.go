// Package oauth gets the access tokens of endpoints, by OAuth2's client credentials grant. It decides when a token server is
// asked, and what its response means. Package webhook makes the requests.
package oauth

import (
	"container/list"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const (
	maxCacheBytes = 16 << 20
	// sourceBytes is a Source's memory, with its failure and without its tokens.
	sourceBytes = 2 << 10
	// maxEarlyFetches bounds the fetches that no attempt waits for, and so their sockets.
	maxEarlyFetches = 16
)

// Cache keeps endpoints' tokens while their destinations are closed. It drops the least recently opened, and a destination
// that still has such a Source goes on using it.
type Cache struct {
	earlyFetches chan struct{}

	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	// lru has a *cacheEntry for each key, the least recently opened first.
	lru   list.List
	bytes int
}

type cacheKey [sha256.Size]byte

type cacheEntry struct {
	key    cacheKey
	source *Source
	bytes  int
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{entries: map[cacheKey]*list.Element{}, earlyFetches: make(chan struct{}, maxEarlyFetches)}
}

// Source returns an endpoint's source. An edit of the URL, oauth2 or tls leads to a new one.
func (c *Cache) Source(endpoint credentials.Credentials) *Source {
	settings, _ := json.Marshal(credentials.Credentials{URL: endpoint.URL, OAuth2: endpoint.OAuth2, TLS: endpoint.TLS}) // It has only strings.
	key := cacheKey(sha256.Sum256(settings))
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.entries[key]; element != nil {
		c.lru.MoveToBack(element)
		return element.Value.(*cacheEntry).source
	}
	entry := &cacheEntry{key: key}
	entry.source = &Source{earlyFetches: c.earlyFetches, resized: func(tokenBytes int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.resize(entry, sourceBytes+tokenBytes)
	}}
	c.entries[key] = c.lru.PushBack(entry)
	c.resize(entry, sourceBytes)
	return entry.source
}

// resize is called under the lock.
func (c *Cache) resize(entry *cacheEntry, bytes int) {
	if element := c.entries[entry.key]; element == nil || element.Value != entry {
		return
	}
	c.bytes += bytes - entry.bytes
	entry.bytes = bytes
	for c.bytes > maxCacheBytes {
		oldest := c.lru.Remove(c.lru.Front()).(*cacheEntry)
		delete(c.entries, oldest.key)
		c.bytes -= oldest.bytes
	}
}
