package registry

import "time"

const (
	ReplicaLag, UnknownFor, MinStay = replicaLag, unknownTTL, minCacheAge
	BorrowFor                       = fallbackTTL
	MaxSchemaBytes, EntryBytes      = maxSchemaBytes, entryBytes
)

// StopClock makes the client read the time from now.
func (c *Client) StopClock(now *time.Time) { c.now = func() time.Time { return *now } }

// ShrinkCache replaces the cache with an empty one.
func (c *Client) ShrinkCache(bytes int) { c.schemas = newCache[digest, *compiled](bytes) }

// Compiled counts the schemas in the cache.
func (c *Client) Compiled() int { return len(c.schemas.entries) }

// SetTimeout replaces the timeout of a request.
func (c *Client) SetTimeout(timeout time.Duration) { c.api.timeout = timeout }

// Reconnect makes the next request read the certificates again.
func (c *Client) Reconnect() { c.api.connected = time.Time{} }
