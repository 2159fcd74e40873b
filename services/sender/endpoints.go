package sender

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// queryTimeout is how long a query waits before the database is taken to be down.
const queryTimeout = time.Second

var errStoreDown = errors.New("the database is down")

// endpointCache is what the sender knows of endpoints: their settings from SQL and their
// health from Redis. While either is down it answers from what it knew.
type endpointCache struct {
	Config
	health *redis.Tracker
	// storeDown spares polls the wait for a database that does not answer.
	storeDown atomic.Bool
	// caughtUpAt is when the latest successful refresh of the catalogue began.
	caughtUpAt atomic.Pointer[time.Time]
	// anyUnknown says that a lane waits for the next one.
	anyUnknown atomic.Bool
	alarms     alarms
	lookups    *semaphore.Weighted

	mu           sync.Mutex
	destinations map[string]openedDestination
	histories    map[string]history
	// unsaved holds the endpoints that Redis has disabled and SQL has not.
	unsaved map[string]*endpoint.Endpoint
}

type openedDestination struct {
	from *endpoint.Endpoint
	outbound.Destination
}

func newEndpointCache(config Config) *endpointCache {
	return &endpointCache{
		Config:       config,
		health:       redis.NewTracker(config.Redis, config.Log),
		alarms:       alarms{failing: map[string]bool{}},
		lookups:      semaphore.NewWeighted(historyLookups),
		destinations: map[string]openedDestination{},
		histories:    map[string]history{},
		unsaved:      map[string]*endpoint.Endpoint{},
	}
}

// refresh takes in every change to these endpoints that was made before the call.
func (c *endpointCache) refresh(ctx context.Context, endpointIDs []string) {
	if !c.storeDown.Load() {
		if err := c.refreshCatalog(ctx); err != nil && ctx.Err() == nil && !c.storeDown.Swap(true) {
			c.Log.Warn("the database is down; delivering to endpoints as they were last known", "error", err)
		}
	}
	live := make([]*endpoint.Endpoint, 0, len(endpointIDs))
	for _, id := range endpointIDs {
		if e := c.Catalog.Endpoint(id); e != nil && !e.Deleted() {
			live = append(live, e)
		}
	}
	c.health.Refresh(ctx, live)
	for _, e := range live {
		c.noteHealth(e)
	}
}

// reconnect looks whether the database is up again.
func (c *endpointCache) reconnect(ctx context.Context) {
	if c.storeDown.Load() && c.refreshCatalog(ctx) == nil {
		c.storeDown.Store(false)
		c.Log.Info("the database is back")
	}
}

func (c *endpointCache) refreshCatalog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	began := time.Now()
	err := c.Catalog.Refresh(ctx)
	if err == nil {
		c.caughtUpAt.Store(&began)
	}
	return err
}

// policy is what an endpoint allows now. knownSince is a time at which a delivery for it existed.
func (c *endpointCache) policy(endpointID string, knownSince time.Time) policy {
	// Read first: the time is set only after the catalogue has caught up.
	caughtUpAt := c.caughtUpAt.Load()
	e := c.Catalog.Endpoint(endpointID)
	switch {
	case e == nil && (caughtUpAt == nil || !caughtUpAt.After(knownSince)):
		// It may be new, and paused. Its lane waits until the database has been asked.
		c.anyUnknown.Store(true)
		return policy{concurrency: 1}
	case e == nil, e.Deleted():
		return policy{concurrency: 1, skipReason: delivery.EndpointDeleted}
	}
	p := policy{
		endpoint: e, rules: c.rulesOf(e), health: c.health.State(e),
		concurrency: cmp.Or(e.MaxConcurrency, c.MaxConcurrency), cancellations: c.Catalog.Cancellations(),
	}
	if e.RateLimit > 0 {
		p.interval = time.Duration(float64(time.Second) / e.RateLimit)
	}
	if p.health.Disabled() {
		p.skipReason = delivery.EndpointDisabled
	}
	return p
}

func (c *endpointCache) rulesOf(e *endpoint.Endpoint) *profile.Profile {
	return notice.RulesFor(e.Tenant, c.Profiles.Resolve(e.Profile))
}

// delayBefore is how long a retry has waited, as far as the endpoint's profile tells.
func (c *endpointCache) delayBefore(d *hookferryv1.Delivery) (delay time.Duration) {
	if e := c.Catalog.Endpoint(d.GetEndpointId()); e != nil {
		delay, _ = c.Profiles.Resolve(e.Profile).DelayAfter(int(d.GetAttempt()) - 1)
	}
	return delay
}

// destination decrypts and parses an endpoint's destination once for each revision.
func (c *endpointCache) destination(e *endpoint.Endpoint) (outbound.Destination, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if opened := c.destinations[e.ID]; opened.from == e {
		return opened.Destination, nil
	}
	plain, err := c.Vault.Open(e.ID, e.Credentials)
	if err != nil {
		return nil, err
	}
	destination, err := c.Outbound.Open(plain)
	if err == nil {
		c.destinations[e.ID] = openedDestination{e, destination}
	}
	return destination, err
}

// forget drops what is known of the endpoints that are not inUse, and the secrets of those that have changed.
func (c *endpointCache) forget(inUse map[string]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.unsaved {
		inUse[id] = true
	}
	maps.DeleteFunc(c.destinations, func(id string, opened openedDestination) bool {
		return !inUse[id] || opened.from != c.Catalog.Endpoint(id)
	})
	maps.DeleteFunc(c.histories, func(id string, _ history) bool { return !inUse[id] })
	c.alarms.forget(inUse)
	c.health.Prune(inUse)
}
