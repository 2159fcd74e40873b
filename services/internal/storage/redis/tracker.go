package redis

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// Tracker is one sender's cache of endpoint health. It writes nothing for an endpoint that keeps
// succeeding, batches other changes in order, and serves the last known states while Redis is down.
type Tracker struct {
	store *Store
	log   *slog.Logger

	// callMu is held during each call to Redis and while its reply is applied, so that an older
	// reply never replaces a newer one.
	callMu sync.Mutex

	mu    sync.Mutex
	known map[string]*tracked
	queue []Change
	// queued and settled count the changes that ever entered and left the queue.
	queued, settled int
	down            bool
	// invalidations counts the calls of InvalidateAll.
	invalidations int
}

type tracked struct {
	health.State
	// clean is true if Redis has a count of 0 and nothing has failed since, so a success needs no write.
	clean bool
	// readAfter is the tracker's invalidations when the endpoint was last read.
	readAfter int
	// pending counts the endpoint's changes that Redis has not confirmed.
	pending int
	// resetPending is true if a success could not be written. It is written on reconnecting,
	// or else old failures would count as consecutive with new ones.
	resetPending bool
	// used is true if the endpoint was looked up since the last Prune.
	used bool
}

// NewTracker returns an empty cache. Refresh fills it.
func NewTracker(store *Store, log *slog.Logger) *Tracker {
	return &Tracker{store: store, log: log, known: map[string]*tracked{}}
}

// State is the endpoint's health as it was last known.
func (t *Tracker) State(e *endpoint.Endpoint) health.State {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.entry(e.ID)
	known.State = known.With(e.DisabledState)
	return known.State
}

// Refresh reads the endpoints' states from Redis, and writes back any disabled state that Redis has lost.
func (t *Tracker) Refresh(ctx context.Context, endpoints []*endpoint.Endpoint) {
	if len(endpoints) == 0 || t.isDown() {
		return
	}
	endpointIDs := make([]string, len(endpoints))
	for i, e := range endpoints {
		endpointIDs[i] = e.ID
	}
	t.callMu.Lock()
	defer t.callMu.Unlock()
	t.mu.Lock()
	invalidations := t.invalidations
	t.mu.Unlock()
	states, err := t.store.Read(ctx, endpointIDs...)
	if err != nil {
		t.markDown(ctx, err)
		return
	}

	t.mu.Lock()
	for i, e := range endpoints {
		known := t.entry(e.ID)
		known.merge(states[i])
		known.State, known.readAfter = known.With(e.DisabledState), invalidations
		if known.Disabled() && known.Supersedes(states[i].DisabledState) {
			t.enqueue(DisabledStateChanged(e.ID, known.DisabledState))
		}
	}
	through := t.queued
	t.mu.Unlock()
	t.flush(ctx, through)
}

// Unconfirmed returns those of the endpoints that are not known to be healthy. Only its own sender makes an endpoint fail, so the others
// can do without a Refresh for a moment.
func (t *Tracker) Unconfirmed(endpointIDs []string) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(endpointIDs, func(id string) bool {
		known := t.known[id]
		return known != nil && known.clean && !known.Disabled() && known.readAfter == t.invalidations
	})
}

// InvalidateAll makes every endpoint unconfirmed until it is refreshed.
func (t *Tracker) InvalidateAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.invalidations++
}

// Claim is Store.Claim, except that every claim is granted while Redis is down.
func (t *Tracker) Claim(ctx context.Context, claims []Claim) []bool {
	granted := make([]bool, 0, len(claims))
	for chunk := range slices.Chunk(claims, maxScriptBatch) {
		results := slices.Repeat([]bool{true}, len(chunk))
		if !t.isDown() {
			if fromRedis, err := t.store.Claim(ctx, chunk...); err != nil {
				t.markDown(ctx, err)
			} else {
				results = fromRedis
			}
		}
		granted = append(granted, results...)
	}
	return granted
}

// Reconnect checks whether a Redis that was down is back, and reports true if so. It is the only
// method that calls Redis while it is down.
func (t *Tracker) Reconnect(ctx context.Context) bool {
	if !t.isDown() || t.store.Ping(ctx) != nil {
		return false
	}
	t.log.Info("Redis is back")
	t.callMu.Lock()
	defer t.callMu.Unlock()
	t.mu.Lock()
	t.down = false
	for id, known := range t.known {
		if known.resetPending {
			known.resetPending = false
			t.enqueue(Delivered(id, known.Epoch))
		}
	}
	through := t.queued
	t.mu.Unlock()
	t.flush(ctx, through)
	return true
}

// Prune evicts the endpoints that are not inUse and were not looked up since the last call.
// It keeps those with state that Redis may not have.
func (t *Tracker) Prune(inUse map[string]bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(t.known, func(endpointID string, known *tracked) bool {
		needed := known.used || inUse[endpointID] || known.pending > 0 || known.resetPending || known.RetryAfterEnd.After(now)
		known.used = false
		return !needed
	})
}

func (t *Tracker) entry(endpointID string) *tracked {
	known := t.known[endpointID]
	if known == nil {
		known = &tracked{}
		t.known[endpointID] = known
	}
	known.used = true
	return known
}

func (t *Tracker) isDown() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.down
}

func (t *Tracker) markDown(ctx context.Context, err error) {
	if ctx.Err() != nil {
		// The caller's context ended, which does not mean that Redis is down.
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.down {
		t.log.Warn("Redis is down; delivering with the last known disabled states, and counting no failures", "error", err)
	}
	t.down = true
}

// merge takes Redis's state, but keeps a disabled state or a Retry-After hold that Redis has lost.
func (k *tracked) merge(fromRedis health.State) {
	merged := fromRedis.With(k.DisabledState)
	if merged.Epoch == k.Epoch && k.RetryAfterEnd.After(merged.RetryAfterEnd) {
		merged.RetryAfterEnd = k.RetryAfterEnd
	}
	k.State = merged
	k.clean = fromRedis.Failures == 0 && k.pending == 0
}
