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

// scriptChanges bounds one script call, because Redis does nothing else meanwhile.
const scriptChanges = 500

// Tracker is one sender's view of the board. It spares healthy traffic all
// writes, batches the others in the order they came, and goes on with the last
// known states while Redis is down.
type Tracker struct {
	board *Store
	log   *slog.Logger

	// calling is held across each call and the use of its answer, so that an older
	// answer never replaces a newer one.
	calling sync.Mutex

	mu    sync.Mutex
	known map[string]*tracked
	queue []Change
	// queued and settled count the changes that ever entered and left the queue.
	queued, settled int
	down            bool
}

type tracked struct {
	health.State
	// clean says that Redis has a count of 0 and nothing has failed since.
	clean bool
	// unsettled counts the endpoint's changes that Redis has not answered.
	unsettled int
	// owesReset says that a success could not be written. Were it forgotten, old
	// failures would later count as consecutive with new ones.
	owesReset bool
	// used says that it was asked for since the last Prune.
	used bool
}

// NewTracker knows nothing until it is refreshed.
func NewTracker(board *Store, log *slog.Logger) *Tracker {
	return &Tracker{board: board, log: log, known: map[string]*tracked{}}
}

// State is the endpoint's health as it was last known.
func (t *Tracker) State(e *endpoint.Endpoint) health.State {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.of(e.ID)
	known.State = known.With(e.Switch)
	return known.State
}

// Refresh reads the endpoints' states, and gives an emptied Redis its flags back.
func (t *Tracker) Refresh(ctx context.Context, endpoints []*endpoint.Endpoint) {
	if len(endpoints) == 0 || t.isDown() {
		return
	}
	endpointIDs := make([]string, len(endpoints))
	for i, e := range endpoints {
		endpointIDs[i] = e.ID
	}
	t.calling.Lock()
	defer t.calling.Unlock()
	states, err := t.board.Read(ctx, endpointIDs...)
	if err != nil {
		t.markDown(ctx, err)
		return
	}

	t.mu.Lock()
	for i, e := range endpoints {
		known := t.of(e.ID)
		known.learn(states[i])
		known.State = known.With(e.Switch)
		if known.Disabled() && known.Supersedes(states[i].Switch) {
			t.enqueue(Switched(e.ID, known.Switch))
		}
	}
	through := t.queued
	t.mu.Unlock()
	t.flush(ctx, through)
}

// Ticket is a change's place in the queue for Redis. It is 0 for one that is needless or cannot be written.
type Ticket int

// Queue does not block. Changes reach Redis in the order in which they were queued.
func (t *Tracker) Queue(change Change) Ticket {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.of(change.endpointID)
	if change.kind == delivered && known.clean {
		return 0
	}
	if change.epoch == known.Epoch && change.failure.HeldUntil.After(known.HeldUntil) {
		known.HeldUntil = change.failure.HeldUntil
	}
	if t.down {
		known.drop(change)
		return 0
	}
	t.enqueue(change)
	return Ticket(t.queued)
}

// Await returns once the change is in Redis, or cannot be written.
func (t *Tracker) Await(ctx context.Context, change Ticket) {
	if change == 0 {
		return
	}
	// Whoever gets the lock first writes for all who wait behind it.
	t.calling.Lock()
	defer t.calling.Unlock()
	t.flush(ctx, int(change))
}

// Claim is Board.Claim, except that without Redis every claim holds.
func (t *Tracker) Claim(ctx context.Context, claims []Claim) []bool {
	granted := make([]bool, 0, len(claims))
	for chunk := range slices.Chunk(claims, scriptChanges) {
		answers := slices.Repeat([]bool{true}, len(chunk))
		if !t.isDown() {
			if fromRedis, err := t.board.Claim(ctx, chunk...); err != nil {
				t.markDown(ctx, err)
			} else {
				answers = fromRedis
			}
		}
		granted = append(granted, answers...)
	}
	return granted
}

// Reconnect ends an outage if Redis answers again, and reports whether it did. No other
// call waits for a Redis that is down.
func (t *Tracker) Reconnect(ctx context.Context) bool {
	if !t.isDown() || t.board.Ping(ctx) != nil {
		return false
	}
	t.log.Info("Redis is back")
	t.calling.Lock()
	defer t.calling.Unlock()
	t.mu.Lock()
	t.down = false
	for id, known := range t.known {
		if known.owesReset {
			known.owesReset = false
			t.enqueue(Delivered(id, known.Epoch))
		}
	}
	through := t.queued
	t.mu.Unlock()
	t.flush(ctx, through)
	return true
}

// Prune forgets the endpoints that were not asked for since the last call and are not inUse,
// unless it knows something of them that Redis may lack.
func (t *Tracker) Prune(inUse map[string]bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(t.known, func(endpointID string, known *tracked) bool {
		needed := known.used || inUse[endpointID] || known.unsettled > 0 || known.owesReset || known.HeldUntil.After(now)
		known.used = false
		return !needed
	})
}

// flush writes the queue up to the given change. The caller holds calling.
func (t *Tracker) flush(ctx context.Context, through int) {
	// The queue holds other callers' changes too.
	ctx = context.WithoutCancel(ctx)
	for {
		t.mu.Lock()
		if t.settled >= through {
			t.mu.Unlock()
			return
		}
		batch := t.queue[:min(len(t.queue), scriptChanges)]
		t.queue = t.queue[len(batch):]
		down := t.down
		t.mu.Unlock()

		var states []health.State
		if !down {
			var err error
			if states, err = t.board.Apply(ctx, batch...); err != nil {
				t.markDown(ctx, err)
			}
		}
		t.settle(batch, states)
	}
}

// settle takes Redis's answers, or no states if there were none.
func (t *Tracker) settle(batch []Change, states []health.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.settled += len(batch)
	for i, change := range batch {
		known := t.of(change.endpointID)
		known.unsettled--
		if states == nil {
			known.drop(change)
		} else {
			known.learn(states[i])
		}
	}
}

func (t *Tracker) enqueue(change Change) {
	known := t.of(change.endpointID)
	known.clean = false
	known.unsettled++
	t.queue = append(t.queue, change)
	t.queued++
}

func (t *Tracker) of(endpointID string) *tracked {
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
		// The caller gave up, which says nothing of Redis.
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.down {
		t.log.Warn("Redis is down; delivering with the last known flags, and counting no failures", "error", err)
	}
	t.down = true
}

// learn takes Redis's state, but keeps a switch or a hold that Redis has lost.
func (k *tracked) learn(fromRedis health.State) {
	merged := fromRedis.With(k.Switch)
	if merged.Epoch == k.Epoch && k.HeldUntil.After(merged.HeldUntil) {
		merged.HeldUntil = k.HeldUntil
	}
	k.State = merged
	k.clean = fromRedis.Failures == 0 && k.unsettled == 0
}

// drop gives up on writing a change.
func (k *tracked) drop(change Change) {
	k.owesReset = k.owesReset || change.kind == delivered
}
