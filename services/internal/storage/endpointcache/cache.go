// Package endpointcache keeps a copy of all live endpoints in memory, so that delivering
// needs no query of its own.
package endpointcache

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Cache holds the endpoints, erasures and cancellations. It is safe for concurrent use. Callers must not modify what it returns.
type Cache struct {
	store           *store.Store
	changesPerQuery int

	// refreshing allows one refresh at a time, and guards the fields up to mu. Unlike a mutex, it lets a caller with a deadline stop waiting
	// for a query that hangs.
	refreshing *semaphore.Weighted
	version    controldb.Version
	revision   int64
	// pruned is the store's PrunedRevision when dropPruned last compared the endpoints.
	pruned int64
	// next is the cache that an unfinished reload is filling.
	next *Cache

	mu       sync.RWMutex
	byID     map[string]*endpoint.Endpoint
	byTenant map[string][]*endpoint.Endpoint
	// ordered counts the ordered endpoints of the tenants that have any.
	ordered       map[string]int
	erased        controldb.Erased
	cancellations delivery.Cancellations
	changes       int
	// complete is the revision that the latest successful Refresh reached.
	complete atomic.Int64
	tenants  atomic.Pointer[tenantList]
}

// New returns a cache that is empty until it is refreshed.
func New(s *store.Store) *Cache {
	return &Cache{
		store:           s,
		changesPerQuery: 5000,
		refreshing:      semaphore.NewWeighted(1),
		byID:            map[string]*endpoint.Endpoint{},
		byTenant:        map[string][]*endpoint.Endpoint{},
		ordered:         map[string]int{},
	}
}

// Refresh loads every change that was committed before the call.
func (c *Cache) Refresh(ctx context.Context) error {
	if err := c.refreshing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("wait for another refresh of the endpoint cache: %w", err)
	}
	defer c.refreshing.Release(1)
	latest, err := c.store.Endpoints.Version(ctx)
	if err != nil {
		return fmt.Errorf("read the endpoints' revision: %w", err)
	}
	if c.next == nil && c.leadsTo(latest) {
		err = c.catchUp(ctx, latest.Revision)
	} else {
		err = c.reload(ctx, latest)
	}
	if err == nil {
		c.complete.Store(c.revision)
	}
	return err
}

// Revision is one up to which the cache has every change.
func (c *Cache) Revision() int64 { return c.complete.Load() }

// leadsTo reports whether latest has every change that the cache has.
func (c *Cache) leadsTo(latest controldb.Version) bool {
	// Changes that were committed during the last refresh may have taken the cache beyond the version that it read.
	c.version.Revision = c.revision
	return latest.Follows(c.version)
}

func (c *Cache) catchUp(ctx context.Context, latest int64) error {
	for c.revision < latest {
		changed, err := c.store.Endpoints.ChangedAfter(ctx, c.revision, c.changesPerQuery)
		if err != nil {
			return fmt.Errorf("read endpoints: %w", err)
		}
		// Erasures are read after endpoints, so the cache never has an endpoint without an erasure that preceded it. Each erasure takes a
		// revision, so none is missed.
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

// Changes is a counter that grows whenever a refresh loads anything new.
func (c *Cache) Changes() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.changes
}

// dropPruned removes the endpoints whose tombstones were pruned before the cache could read them.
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

// Endpoint finds an endpoint by id. It returns nil if that was deleted, or created since the last Refresh began.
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
	return c.erased.Covers(tenant, eventRef)
}

// Cancellations returns the cancellations that operators have made.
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
			c.countOrdered(e, 1)
		}
		c.revision = e.Revision
	}
}

// remove must be called with mu held.
func (c *Cache) remove(id string) {
	old := c.byID[id]
	if old == nil {
		return
	}
	delete(c.byID, id)
	c.countOrdered(old, -1)
	c.byTenant[old.Tenant] = slices.DeleteFunc(c.byTenant[old.Tenant], func(other *endpoint.Endpoint) bool { return other == old })
	if len(c.byTenant[old.Tenant]) == 0 {
		delete(c.byTenant, old.Tenant)
	}
}

// reload fills a separate cache and swaps it in, so that no reader sees a partly filled one. It keeps its progress if it fails, because
// reading all endpoints can take longer than any caller waits.
func (c *Cache) reload(ctx context.Context, latest controldb.Version) error {
	if c.next == nil || !c.next.leadsTo(latest) {
		c.next = New(c.store)
		c.next.version, c.next.changesPerQuery = latest, c.changesPerQuery
	}
	fresh := c.next
	if err := fresh.catchUp(ctx, latest.Revision); err != nil {
		return err
	}
	c.version, c.next = latest, nil
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ordered = fresh.ordered
	c.byID, c.byTenant, c.revision, c.pruned = fresh.byID, fresh.byTenant, fresh.revision, fresh.pruned
	c.erased, c.cancellations = fresh.erased, fresh.cancellations
	c.changes++
	return nil
}
