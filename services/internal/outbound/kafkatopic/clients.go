package kafkatopic

import (
	"container/list"
	"crypto/sha256"
	"slices"
	"sync"
	"time"
)

const (
	// The memory that all clients may keep between attempts, and one tenant's share of it.
	maxBytes, maxTenantBytes = 32 << 20, 4 << 20
	// clientBytes is what a client counts for by itself, which also bounds their number.
	clientBytes = 8 << 10
	// These keep one client within its tenant's share.
	maxIdleConns, maxIdleBytes = 64, 3 << 20
	// idleTimeout is under the minute after which load balancers commonly drop a connection.
	idleTimeout = 50 * time.Second
	// maxLeadersAge is how long added partitions go unnoticed.
	maxLeadersAge = time.Minute

	anyBroker = ""
)

// clients keeps each endpoint's client between attempts. It is only a cache, so no attempt waits for room in it: the least
// recently used client is closed, among the tenant's own if that tenant is over its share.
type clients struct {
	maxBytes, maxTenantBytes int

	mu         sync.Mutex
	byEndpoint map[string]*client
	all        usage
	byTenant   map[string]*usage
}

// usage lists clients, least recently used first, and sums their memory.
type usage struct {
	list.List
	bytes int
}

// client is what an endpoint keeps between attempts. The lock of its clients guards it.
type client struct {
	clients            *clients
	tenant, endpointID string
	digest             [sha256.Size]byte

	// idle is in the order in which the connections came back.
	idle      []*conn
	leaders   *leaders
	leadersAt time.Time
	// leadersBytes is leaders.bytes(), and counted is what the usages have of this client.
	leadersBytes, counted int
	inAll, inTenant       *list.Element
	idleTimer             *time.Timer
	closed                bool
}

func newClients(maxBytes, maxTenantBytes int) *clients {
	return &clients{maxBytes: maxBytes, maxTenantBytes: maxTenantBytes, byEndpoint: map[string]*client{}, byTenant: map[string]*usage{}}
}

// get returns the endpoint's client. It closes one that has other settings.
func (cs *clients) get(tenant, endpointID string, digest [sha256.Size]byte) *client {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.byEndpoint[endpointID]
	if c != nil && c.digest != digest {
		c.closeLocked()
	}
	if c == nil || c.closed {
		if cs.byTenant[tenant] == nil {
			cs.byTenant[tenant] = new(usage)
		}
		c = &client{clients: cs, tenant: tenant, endpointID: endpointID, digest: digest}
		c.inAll, c.inTenant, c.idleTimer = cs.all.PushBack(c), cs.byTenant[tenant].PushBack(c), time.AfterFunc(idleTimeout, c.close)
		cs.byEndpoint[endpointID] = c
	}
	c.used()
	return c
}

// used counts the client anew as the latest, and makes room for it.
func (c *client) used() {
	if c.closed {
		return
	}
	cs, tenant := c.clients, c.clients.byTenant[c.tenant]
	c.count(clientBytes + c.leadersBytes + c.idleBytes())
	cs.all.MoveToBack(c.inAll)
	tenant.MoveToBack(c.inTenant)
	c.idleTimer.Reset(idleTimeout)
	tenant.shrinkTo(cs.maxTenantBytes)
	cs.all.shrinkTo(cs.maxBytes)
}

func (c *client) idleBytes() (sum int) {
	for _, idle := range c.idle {
		sum += idle.Bytes()
	}
	return sum
}

func (c *client) count(bytes int) {
	c.clients.all.bytes += bytes - c.counted
	c.clients.byTenant[c.tenant].bytes += bytes - c.counted
	c.counted = bytes
}

func (u *usage) shrinkTo(limit int) {
	for u.bytes > limit {
		u.Front().Value.(*client).closeLocked()
	}
}

func (c *client) update(apply func()) {
	c.clients.mu.Lock()
	defer c.clients.mu.Unlock()
	apply()
	c.used()
}

// take returns the idle connection to the broker that was used last, or nil.
func (c *client) take(broker string) (taken *conn) {
	c.update(func() {
		now := time.Now()
		c.closeIdle(func(idle *conn) bool { return now.After(idle.expiresAt) || now.Sub(idle.idleSince) > idleTimeout })
		for i, idle := range slices.Backward(c.idle) {
			if broker == anyBroker || idle.address == broker {
				taken, c.idle = idle, slices.Delete(c.idle, i, i+1)
				return
			}
		}
	})
	return taken
}

// closeIdle needs the lock.
func (c *client) closeIdle(chosen func(*conn) bool) {
	c.idle = slices.DeleteFunc(c.idle, func(idle *conn) bool {
		if !chosen(idle) {
			return false
		}
		_ = idle.Close()
		return true
	})
}

func (c *client) put(idle *conn) {
	c.update(func() {
		if idle.idleSince = time.Now(); c.closed {
			_ = idle.Close()
			return
		}
		c.idle = append(c.idle, idle)
		for len(c.idle) > maxIdleConns || c.idleBytes() > maxIdleBytes {
			_ = c.idle[0].Close()
			c.idle = slices.Delete(c.idle, 0, 1)
		}
	})
}

// freshLeaders returns nil if the caller is to ask for them. Meanwhile, other attempts go on with the old ones.
func (c *client) freshLeaders() (fresh *leaders) {
	c.update(func() {
		if fresh = c.leaders; time.Since(c.leadersAt) > maxLeadersAge {
			fresh, c.leadersAt = nil, time.Now()
		}
	})
	return fresh
}

func (c *client) setLeaders(l *leaders) {
	size := l.bytes()
	c.update(func() { c.leaders, c.leadersBytes, c.leadersAt = l, size, time.Now() })
}

func (c *client) forgetLeaders() { c.setLeaders(nil) }

func (c *client) close() {
	c.clients.mu.Lock()
	defer c.clients.mu.Unlock()
	c.closeLocked()
}

// closeLocked leaves the attempts in flight alone. Their connections close as they come back.
func (c *client) closeLocked() {
	if c.closed {
		return
	}
	cs, tenant := c.clients, c.clients.byTenant[c.tenant]
	c.idleTimer.Stop()
	c.closeIdle(func(*conn) bool { return true })
	c.closed = true
	c.count(0)
	cs.all.Remove(c.inAll)
	if tenant.Remove(c.inTenant); tenant.Len() == 0 {
		delete(cs.byTenant, c.tenant)
	}
	delete(cs.byEndpoint, c.endpointID)
}
