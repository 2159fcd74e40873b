package sender

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// queryTimeout is how long a query waits before the database is taken to be down.
const queryTimeout = time.Second

var errStoreDown = errors.New("the database is down")

// endpointView combines each endpoint's settings, from the endpoint cache, with its health, from Redis. While SQL or Redis is
// down, it uses the last known values.
type endpointView struct {
	Config
	health *redis.Tracker
	// storeDown is true while the database is down, so that polls do not wait for it.
	storeDown atomic.Bool
	// caughtUpAt is when the latest successful refresh of the endpoint cache began.
	caughtUpAt atomic.Pointer[time.Time]
	// anyUnknown is true if a lane waits for the next refresh, because its endpoint is not in the cache.
	anyUnknown atomic.Bool
	incidents  incidentReporter
	lookups    *semaphore.Weighted
	// unchecked has the endpoints that had a job since checkedAt, when refreshFor last read everything.
	unchecked map[string]bool
	checkedAt time.Time

	mu           sync.Mutex
	destinations map[string]openedDestination
	histories    map[string]history
	// unsaved holds the endpoints that are disabled in Redis but not yet in SQL.
	unsaved map[string]*endpoint.Endpoint
}

func newEndpointView(config Config) *endpointView {
	return &endpointView{
		Config:       config,
		health:       redis.NewTracker(config.Redis, config.Log),
		incidents:    incidentReporter{failing: map[string]bool{}},
		lookups:      semaphore.NewWeighted(historyLookups),
		unchecked:    map[string]bool{},
		destinations: map[string]openedDestination{},
		histories:    map[string]history{},
		unsaved:      map[string]*endpoint.Endpoint{},
	}
}

// refreshFor loads every change to the jobs' endpoints that was made before their events were published. New events for healthy
// endpoints share one refresh in each refreshInterval. Only the consumer's handler may call it.
func (v *endpointView) refreshFor(ctx context.Context, jobs []job) {
	for _, j := range jobs {
		v.unchecked[j.delivery.GetEndpointId()] = true
	}
	if !v.isCurrentFor(jobs) {
		v.refresh(ctx, slices.Collect(maps.Keys(v.unchecked)))
		v.checkedAt = time.Now()
		clear(v.unchecked)
	} else if unconfirmed := v.health.Unconfirmed(endpointsOf(jobs)); len(unconfirmed) > 0 {
		v.refreshHealth(ctx, unconfirmed)
	}
}

func (v *endpointView) isCurrentFor(jobs []job) bool {
	known := v.EndpointCache.Revision()
	return time.Since(v.checkedAt) < refreshInterval && !slices.ContainsFunc(jobs, func(j job) bool {
		needed := j.delivery.GetEndpointsRevision()
		return needed == 0 || needed > known
	})
}

// refresh loads every change to these endpoints that was made before the call.
func (v *endpointView) refresh(ctx context.Context, endpointIDs []string) {
	if !v.storeDown.Load() {
		if err := v.refreshSettings(ctx); err != nil && ctx.Err() == nil && !v.storeDown.Swap(true) {
			v.Log.Warn("the database is down; delivering to endpoints as they were last known", "error", err)
		}
	}
	v.refreshHealth(ctx, endpointIDs)
}

func (v *endpointView) refreshHealth(ctx context.Context, endpointIDs []string) {
	live := make([]*endpoint.Endpoint, 0, len(endpointIDs))
	for _, id := range endpointIDs {
		if e := v.EndpointCache.Endpoint(id); e != nil && !e.Deleted() {
			live = append(live, e)
		}
	}
	v.health.Refresh(ctx, live)
	for _, e := range live {
		v.noteHealth(e)
	}
}

// reconnect checks whether the database is up again.
func (v *endpointView) reconnect(ctx context.Context) {
	if v.storeDown.Load() && v.refreshSettings(ctx) == nil {
		v.storeDown.Store(false)
		v.Log.Info("the database is back")
	}
}

func (v *endpointView) refreshSettings(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	began := time.Now()
	err := v.EndpointCache.Refresh(ctx)
	if err == nil {
		v.caughtUpAt.Store(&began)
	}
	return err
}

// policy returns what an endpoint allows now. knownSince is a time at which a delivery for it existed: if a later refresh did
// not find the endpoint, it was deleted.
func (v *endpointView) policy(endpointID string, knownSince time.Time) policy {
	// Load the time before the endpoint, because the time is stored after the cache is refreshed.
	caughtUpAt := v.caughtUpAt.Load()
	e := v.EndpointCache.Endpoint(endpointID)
	switch {
	case e == nil && (caughtUpAt == nil || !caughtUpAt.After(knownSince)):
		// The endpoint may be new, and paused, so its lane waits for the next refresh.
		v.anyUnknown.Store(true)
		return policy{concurrency: 1}
	case e == nil, e.Deleted():
		return policy{concurrency: 1, skipReason: delivery.EndpointDeleted}
	}
	p := policy{
		endpoint: e, rules: v.rulesOf(e), health: v.health.State(e),
		concurrency: cmp.Or(e.MaxConcurrency, v.MaxConcurrency), batch: e.Batch, cancellations: v.EndpointCache.Cancellations(),
	}
	if p.isPull() {
		p.concurrency, p.batch = 1, pullBatch
	}
	if e.RateLimit > 0 {
		p.interval = time.Duration(float64(time.Second) / e.RateLimit)
	}
	if p.health.Disabled() {
		p.skipReason = delivery.EndpointDisabled
	}
	return p
}

func (v *endpointView) rulesOf(e *endpoint.Endpoint) *profile.Profile {
	return notice.ProfileFor(e.Tenant, e.ProfileIn(v.Profiles))
}

// delayBefore is the delay that the endpoint's profile puts before this retry, by which a duplicate can follow it.
func (v *endpointView) delayBefore(d *hookferryv1.Delivery) (delay time.Duration) {
	if d.GetExtraAttempts() > 0 {
		return delivery.EarlyClaimTime(d, time.Now())
	}
	if e := v.EndpointCache.Endpoint(d.GetEndpointId()); e != nil {
		delay, _ = e.ProfileIn(v.Profiles).DelayAfter(int(d.GetAttempt()) - 1)
	}
	return delay
}

// forget drops the state of endpoints that are not inUse, and the decrypted secrets of those that have changed.
func (v *endpointView) forget(inUse map[string]bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for id := range v.unsaved {
		inUse[id] = true
	}
	maps.DeleteFunc(v.destinations, func(id string, opened openedDestination) bool {
		return !inUse[id] || opened.from != v.EndpointCache.Endpoint(id)
	})
	maps.DeleteFunc(v.histories, func(id string, _ history) bool { return !inUse[id] })
	v.incidents.forget(inUse)
	v.health.Prune(inUse)
}
