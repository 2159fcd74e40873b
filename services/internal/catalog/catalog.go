// Package catalog keeps a copy of all endpoints in memory, so that delivering
// needs no query of its own.
package catalog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/store"
)

// loadRows is how many changes one query reads.
const loadRows = 5000

// Catalog is safe for concurrent use. What it returns must not be changed.
type Catalog struct {
	store *store.Store

	// refreshing is held by the one refresh that may run, and guards revision. A
	// mutex would keep a caller with a deadline behind a query that hangs.
	refreshing *semaphore.Weighted
	revision   int64

	mu            sync.RWMutex
	byID          map[string]*endpoint.Endpoint
	byTenant      map[string][]*endpoint.Endpoint
	erased        store.Erased
	cancellations delivery.Cancellations
	changes       int
}

// New returns a catalogue that is empty until it is refreshed.
func New(s *store.Store) *Catalog {
	return &Catalog{
		store:      s,
		refreshing: semaphore.NewWeighted(1),
		byID:       map[string]*endpoint.Endpoint{},
		byTenant:   map[string][]*endpoint.Endpoint{},
	}
}

// Refresh takes in every change that was committed before the call.
func (c *Catalog) Refresh(ctx context.Context) error {
	if err := c.refreshing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("wait for another refresh of the catalogue: %w", err)
	}
	defer c.refreshing.Release(1)
	latest, err := c.store.CatalogRevision(ctx)
	if err != nil {
		return fmt.Errorf("read the catalogue's revision: %w", err)
	}
	if latest < c.revision {
		// The database was restored from a backup.
		return c.reload(ctx, latest)
	}
	return c.catchUp(ctx, latest)
}

func (c *Catalog) catchUp(ctx context.Context, latest int64) error {
	for c.revision < latest {
		changed, err := c.store.EndpointsChangedAfter(ctx, c.revision, loadRows)
		if err != nil {
			return fmt.Errorf("read endpoints: %w", err)
		}
		// Read second, so that no endpoint is known without the erasure before it. Each erasure takes a revision.
		erased, err := c.store.Erased(ctx)
		if err != nil {
			return err
		}
		cancellations, err := c.store.Cancellations(ctx)
		if err != nil {
			return fmt.Errorf("read cancellations: %w", err)
		}
		if len(changed) == 0 {
			c.revision = latest
		}
		c.apply(changed, erased, cancellations)
	}
	return nil
}

// Changes grows whenever a refresh has taken in anything new.
func (c *Catalog) Changes() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.changes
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

// Erased reports whether an event is from before its tenant's erasure.
func (c *Catalog) Erased(tenant, eventRef string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.erased != nil && c.erased(tenant, eventRef)
}

// Cancellations are those that operators have made.
func (c *Catalog) Cancellations() delivery.Cancellations {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.cancellations
}

func (c *Catalog) apply(changed []*endpoint.Endpoint, erased store.Erased, cancellations delivery.Cancellations) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erased, c.cancellations = erased, cancellations
	c.changes++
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

// reload reads everything aside, so that no reader sees a catalogue that is half full.
func (c *Catalog) reload(ctx context.Context, latest int64) error {
	fresh := New(c.store)
	if err := fresh.catchUp(ctx, latest); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID, c.byTenant, c.revision = fresh.byID, fresh.byTenant, fresh.revision
	c.erased, c.cancellations = fresh.erased, fresh.cancellations
	c.changes++
	return nil
}
