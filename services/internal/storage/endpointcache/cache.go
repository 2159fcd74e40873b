// Package endpointcache keeps a copy of all live endpoints in memory, so that delivering
// needs no query of its own.
package endpointcache

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// loadRows is how many changes one query reads.
const loadRows = 5000

// Cache is safe for concurrent use. What it returns must not be changed.
type Cache struct {
	store *store.Store

	// refreshing is held by the one refresh that may run, and guards revision and pruned. A
	// mutex would keep a caller with a deadline behind a query that hangs.
	refreshing *semaphore.Weighted
	revision   int64
	// pruned is the store's PrunedRevision, up to which missed deletions have been made up for.
	pruned int64

	mu            sync.RWMutex
	byID          map[string]*endpoint.Endpoint
	byTenant      map[string][]*endpoint.Endpoint
	erased        controldb.Erased
	cancellations delivery.Cancellations
	changes       int
}

// New returns a catalogue that is empty until it is refreshed.
func New(s *store.Store) *Cache {
	return &Cache{
		store:      s,
		refreshing: semaphore.NewWeighted(1),
		byID:       map[string]*endpoint.Endpoint{},
		byTenant:   map[string][]*endpoint.Endpoint{},
	}
}

// Refresh takes in every change that was committed before the call.
func (c *Cache) Refresh(ctx context.Context) error {
	if err := c.refreshing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("wait for another refresh of the catalogue: %w", err)
	}
	defer c.refreshing.Release(1)
	latest, err := c.store.Endpoints.Revision(ctx)
	if err != nil {
		return fmt.Errorf("read the catalogue's revision: %w", err)
	}
	if latest < c.revision {
		// The database was restored from a backup.
		return c.reload(ctx, latest)
	}
	return c.catchUp(ctx, latest)
}

func (c *Cache) catchUp(ctx context.Context, latest int64) error {
	for c.revision < latest {
		changed, err := c.store.Endpoints.ChangedAfter(ctx, c.revision, loadRows)
		if err != nil {
			return fmt.Errorf("read endpoints: %w", err)
		}
		// Read second, so that no endpoint is known without the erasure before it. Each erasure takes a revision.
		erased, err := c.store.Erasures.Erased(ctx)
		if err != nil {
			return err
		}
		cancellations, err := c.store.Cancellations.All(ctx)
		if err != nil {
			return fmt.Errorf("read cancellations: %w", err)
		}
		if err := c.dropPruned(ctx); err != nil {
			return fmt.Errorf("look for deletions that were missed: %w", err)
		}
		if len(changed) == 0 {
			c.revision = latest
		}
		c.apply(changed, erased, cancellations)
	}
	return nil
}

// Changes grows whenever a refresh has taken in anything new.
func (c *Cache) Changes() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.changes
}

// dropPruned removes the endpoints whose tombstones the store dropped before the catalogue had read them.
func (c *Cache) dropPruned(ctx context.Context) error {
	pruned, err := c.store.Endpoints.PrunedRevision(ctx)
	if err != nil || pruned <= max(c.revision, c.pruned) {
		return err
	}
	live, err := c.store.Endpoints.LiveIDs(ctx)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	gone := maps.Clone(c.byID)
	for _, id := range live {
		delete(gone, id)
	}
	for id := range gone {
		c.remove(id)
	}
	c.pruned = pruned
	return nil
}

// Endpoint is nil for one that was deleted, or created since the last Refresh began.
func (c *Cache) Endpoint(id string) *endpoint.Endpoint {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byID[id]
}

// Subscribers returns the tenant's endpoints that want this type of event.
func (c *Cache) Subscribers(tenant, eventType string) []*endpoint.Endpoint {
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
func (c *Cache) Erased(tenant, eventRef string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.erased != nil && c.erased(tenant, eventRef)
}

// Cancellations are those that operators have made.
func (c *Cache) Cancellations() delivery.Cancellations {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.cancellations
}

func (c *Cache) apply(changed []*endpoint.Endpoint, erased controldb.Erased, cancellations delivery.Cancellations) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erased, c.cancellations = erased, cancellations
	c.changes++
	for _, e := range changed {
		c.remove(e.ID)
		if !e.Deleted() {
			c.byID[e.ID], c.byTenant[e.Tenant] = e, append(c.byTenant[e.Tenant], e)
		}
		c.revision = e.Revision
	}
}

// remove needs the lock.
func (c *Cache) remove(id string) {
	old := c.byID[id]
	if old == nil {
		return
	}
	delete(c.byID, id)
	c.byTenant[old.Tenant] = slices.DeleteFunc(c.byTenant[old.Tenant], func(other *endpoint.Endpoint) bool { return other == old })
	if len(c.byTenant[old.Tenant]) == 0 {
		delete(c.byTenant, old.Tenant)
	}
}

// reload reads everything aside, so that no reader sees a catalogue that is half full.
func (c *Cache) reload(ctx context.Context, latest int64) error {
	fresh := New(c.store)
	if err := fresh.catchUp(ctx, latest); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID, c.byTenant, c.revision, c.pruned = fresh.byID, fresh.byTenant, fresh.revision, fresh.pruned
	c.erased, c.cancellations = fresh.erased, fresh.cancellations
	c.changes++
	return nil
}
