package registry

import "time"

const (
	ReplicaLag, UnknownFor, MinStay = replicaLag, unknownFor, minStay
	MaxSchemaBytes, EntryBytes      = maxSchemaBytes, entryBytes
)

// StopClock makes the client read the time from now.
func (c *Client) StopClock(now *time.Time) { c.now = func() time.Time { return *now } }

// ShrinkCache replaces the cache with an empty one.
func (c *Client) ShrinkCache(bytes int) { c.schemas = newCache(bytes) }

// SetTimeout replaces the timeout of a request.
func (c *Client) SetTimeout(timeout time.Duration) { c.api.timeout = timeout }

// Reconnect makes the next request read the certificates again.
func (c *Client) Reconnect() { c.api.connected = time.Time{} }
