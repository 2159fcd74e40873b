package redis

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// maxScriptBatch bounds one script call, because Redis does nothing else meanwhile. A change takes 12 arguments.
const maxScriptBatch = maxListLength / 12

// Ticket is a change's position in the write queue. It is 0 if the change needs no write, or Redis is down.
type Ticket int

// Queue adds a change to the write queue without blocking. Changes reach Redis in the order in which they were queued.
func (t *Tracker) Queue(change Change) Ticket {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.entry(change.endpointID)
	if change.kind == delivered && known.clean {
		return 0
	}
	if change.epoch == known.Epoch && change.failure.RetryAfterEnd.After(known.RetryAfterEnd) {
		known.RetryAfterEnd = change.failure.RetryAfterEnd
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
	// The first caller to get the lock also writes the changes of those waiting for it.
	t.callMu.Lock()
	defer t.callMu.Unlock()
	t.flush(ctx, int(change))
}

// flush writes the queue up to the given change. The caller holds callMu.
func (t *Tracker) flush(ctx context.Context, through int) {
	// The queue holds other callers' changes too.
	ctx = context.WithoutCancel(ctx)
	for {
		t.mu.Lock()
		if t.settled >= through {
			t.mu.Unlock()
			return
		}
		batch := t.queue[:min(len(t.queue), maxScriptBatch)]
		t.queue = t.queue[len(batch):]
		down := t.down
		t.mu.Unlock()

		var states []health.State
		if !down {
			var err error
			if states, err = t.store.Apply(ctx, batch...); err != nil {
				t.markDown(ctx, err)
			}
		}
		t.settle(batch, states)
	}
}

// settle applies Redis's replies to the cache. states is nil if the batch could not be written.
func (t *Tracker) settle(batch []Change, states []health.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.settled += len(batch)
	for i, change := range batch {
		known := t.entry(change.endpointID)
		known.pending--
		if states == nil {
			known.drop(change)
		} else {
			known.merge(states[i])
		}
	}
}

func (t *Tracker) enqueue(change Change) {
	known := t.entry(change.endpointID)
	known.clean = false
	known.pending++
	t.queue = append(t.queue, change)
	t.queued++
}

// drop gives up on writing a change.
func (k *tracked) drop(change Change) {
	k.resetPending = k.resetPending || change.kind == delivered
}
