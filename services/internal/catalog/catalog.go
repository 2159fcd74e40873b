// Package catalog keeps a copy of all endpoints in memory, so that delivering
// needs no query of its own.
package catalog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/store"
)

// loadRows is how many changes one query reads.
const loadRows = 5000

// Catalog is safe for concurrent use. What it returns must not be changed.
type Catalog struct {
	store *store.Store

	// refreshing is held by the one refresh that may run, and guards revision.
	refreshing sync.Mutex
	revision   int64

	mu       sync.RWMutex
	byID     map[string]*endpoint.Endpoint
	byTenant map[string][]*endpoint.Endpoint
}

// New returns a catalogue that is empty until it is refreshed.
func New(s *store.Store) *Catalog {
	return &Catalog{store: s, byID: map[string]*endpoint.Endpoint{}, byTenant: map[string][]*endpoint.Endpoint{}}
}

// Refresh takes in every change that was committed before the call.
func (c *Catalog) Refresh(ctx context.Context) error {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	latest, err := c.store.CatalogRevision(ctx)
	if err != nil {
		return fmt.Errorf("read the catalogue's revision: %w", err)
	}
	if latest < c.revision {
		// The database was restored from a backup.
		c.forget()
	}
	for c.revision < latest {
		changed, err := c.store.EndpointsChangedAfter(ctx, c.revision, loadRows)
		if err != nil {
			return fmt.Errorf("read endpoints: %w", err)
		}
		if len(changed) == 0 {
			c.revision = latest
		}
		c.apply(changed)
	}
	return nil
}

// Endpoint returns an endpoint, its tombstone, or nil if it is unknown.
func (c *Catalog) Endpoint(id string) *endpoint.Endpoint {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byID[id]
}

// Subscribers returns the tenant's endpoints that want this type of event.
func (c *Catalog) Subscribers(tenant, eventType string) []*endpoint.Endpoint {
	c.mu.RLock()
	defer c.mu.RUnlock()
	var subscribers []*endpoint.Endpoint
	for _, e := range c.byTenant[tenant] {
		if e.EventTypes.Matches(eventType) {
			subscribers = append(subscribers, e)
		}
	}
	return subscribers
}

func (c *Catalog) apply(changed []*endpoint.Endpoint) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range changed {
		if old := c.byID[e.ID]; old != nil {
			c.byTenant[e.Tenant] = slices.DeleteFunc(c.byTenant[e.Tenant], func(other *endpoint.Endpoint) bool { return other == old })
		}
		if !e.Deleted() {
			c.byTenant[e.Tenant] = append(c.byTenant[e.Tenant], e)
		}
		c.byID[e.ID] = e
		c.revision = e.Revision
	}
}

// forget leaves byID in place, so that senders can go on while it is read again.
func (c *Catalog) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.byTenant)
	c.revision = 0
}
