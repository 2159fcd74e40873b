package sender

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/webhook"
)

// storePatience is how long a query waits before the database is taken to be down.
const storePatience = time.Second

// roster is what the sender knows of endpoints: their settings from SQL and their
// health from Redis. While either is down it answers from what it knew.
type roster struct {
	Config
	health *health.Tracker
	// storeDown spares polls the wait for a database that does not answer.
	storeDown atomic.Bool
	alarms    alarms

	mu      sync.Mutex
	targets map[string]openedTarget
	// unsaved holds the endpoints that Redis has disabled and SQL has not.
	unsaved map[string]*endpoint.Endpoint
}

type openedTarget struct {
	from *endpoint.Endpoint
	*webhook.Target
}

func newRoster(config Config) *roster {
	return &roster{
		Config:  config,
		health:  health.NewTracker(config.Health, config.Log),
		alarms:  alarms{failing: map[string]bool{}},
		targets: map[string]openedTarget{},
		unsaved: map[string]*endpoint.Endpoint{},
	}
}

// refresh takes in every change to these endpoints that was made before the call.
func (r *roster) refresh(ctx context.Context, endpointIDs []string) {
	if !r.storeDown.Load() {
		if err := r.refreshCatalog(ctx); err != nil && ctx.Err() == nil && !r.storeDown.Swap(true) {
			r.Log.Warn("the database is down; delivering to endpoints as they were last known", "error", err)
		}
	}
	live := make([]*endpoint.Endpoint, 0, len(endpointIDs))
	for _, id := range endpointIDs {
		if e := r.Catalog.Endpoint(id); e != nil && !e.Deleted() {
			live = append(live, e)
		}
	}
	r.health.Refresh(ctx, live)
	for _, e := range live {
		r.noteHealth(e)
	}
}

// reconnect looks whether a back end that was down is up again.
func (r *roster) reconnect(ctx context.Context) {
	r.health.Reconnect(ctx)
	if r.storeDown.Load() && r.refreshCatalog(ctx) == nil {
		r.storeDown.Store(false)
		r.Log.Info("the database is back")
	}
}

func (r *roster) refreshCatalog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	return r.Catalog.Refresh(ctx)
}

// endpoint returns nil only if the database has confirmed that there is no such endpoint.
func (r *roster) endpoint(ctx context.Context, id string) (*endpoint.Endpoint, error) {
	if e := r.Catalog.Endpoint(id); e != nil {
		return e, nil
	}
	if err := r.refreshCatalog(ctx); err != nil {
		return nil, err
	}
	return r.Catalog.Endpoint(id), nil
}

func (r *roster) admission(endpointID string) admission {
	// Read first: the flag is cleared only after the catalogue has caught up.
	storeDown := r.storeDown.Load()
	e := r.Catalog.Endpoint(endpointID)
	switch {
	case e == nil:
		// The attempt asks the database, so one is enough. While that is down, the endpoint may exist and be paused.
		return admission{concurrency: 1, paused: storeDown}
	case e.Deleted():
		return admission{concurrency: 1, ending: delivery.EndpointDeleted}
	}
	state := r.health.State(e)
	allowed := admission{concurrency: cmp.Or(e.MaxConcurrency, r.MaxConcurrency), notBefore: state.HeldUntil, paused: e.Paused()}
	allowed.cancellations = r.Catalog.Cancellations()
	if e.RateLimit > 0 {
		allowed.interval = time.Duration(float64(time.Second) / e.RateLimit)
	}
	if state.Disabled() {
		allowed.ending = delivery.EndpointDisabled
	}
	return allowed
}

// delayBefore is how long a retry has waited, as far as the endpoint's profile tells.
func (r *roster) delayBefore(d *hookferryv1.Delivery) (delay time.Duration) {
	if e := r.Catalog.Endpoint(d.GetEndpointId()); e != nil {
		delay, _ = r.Profiles.Resolve(e.Profile).DelayAfter(int(d.GetAttempt()) - 1)
	}
	return delay
}

// target decrypts and parses an endpoint's destination once for each revision.
func (r *roster) target(e *endpoint.Endpoint) (*webhook.Target, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if opened := r.targets[e.ID]; opened.from == e {
		return opened.Target, nil
	}
	destination, err := r.Vault.Open(e.ID, e.Destination)
	if err != nil {
		return nil, err
	}
	target, err := webhook.NewTarget(destination)
	if err == nil {
		r.targets[e.ID] = openedTarget{e, target}
	}
	return target, err
}

// forgetStaleTargets drops the secrets of deleted and changed endpoints, which no further attempt may come to replace.
func (r *roster) forgetStaleTargets(context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.targets, func(id string, opened openedTarget) bool { return opened.from != r.Catalog.Endpoint(id) })
}

func (r *roster) record(ctx context.Context, e *endpoint.Endpoint, change health.Change) {
	r.health.Record(ctx, change)
	r.noteHealth(e)
}

func (r *roster) noteHealth(e *endpoint.Endpoint) {
	state := r.health.State(e)
	r.alarms.note(e.ID, state.Failures > 0 && state.Failing(r.Profiles.Resolve(e.Profile).DisableAfter, time.Now()))
	if state.Disabled() && state.Supersedes(e.Switch) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.unsaved[e.ID] = e
	}
}

// saveSwitches copies disabled flags to SQL, from where an emptied Redis gets them back.
func (r *roster) saveSwitches(ctx context.Context) {
	r.mu.Lock()
	unsaved := maps.Clone(r.unsaved)
	r.mu.Unlock()
	for id, e := range unsaved {
		if err := r.saveSwitch(ctx, e); err != nil && !errors.Is(err, store.ErrNotFound) {
			r.Log.Warn("cannot store that an endpoint is disabled; trying again", "endpoint", id, "error", err)
			return
		}
		r.mu.Lock()
		if r.unsaved[id] == e {
			delete(r.unsaved, id)
		}
		r.mu.Unlock()
	}
}

func (r *roster) saveSwitch(ctx context.Context, e *endpoint.Endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, 3*storePatience)
	defer cancel()
	state := r.health.State(e)
	var saved bool
	_, err := r.Store.UpdateEndpoint(ctx, e.Tenant, e.ID, func(stored *endpoint.Endpoint) error {
		// An Enable may have come first.
		if saved = state.Disabled() && state.Supersedes(stored.Switch); saved {
			stored.Switch = state.Switch
		}
		return nil
	})
	if err == nil && saved {
		disablings.Inc()
		r.Log.Warn("endpoint disabled", "tenant", e.Tenant, "endpoint", e.ID, "reason", state.DisabledReason, "failures", state.Failures)
	}
	return err
}
