package projector

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// trigger wakes a maintenance task that must start promptly, but seldom has work.
type trigger chan struct{}

func newTrigger() trigger { return make(trigger, 1) }

// wrap makes run wait for the trigger. After a failure it does not wait, so that the task's metric recovers even if another replica
// does the work.
func (t trigger) wrap(run func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if !background.Await(ctx, t) {
			return ctx.Err()
		}
		err := run(ctx)
		t.fireIf(err != nil)
		return err
	}
}

func (t trigger) fireIf(due bool) {
	if due {
		background.Signal(t)
	}
}

// watchForWork looks every second, with one query for all three tasks. If that fails, each runs, and reports its own failure.
func (c Config) watchForWork(ctx context.Context, deletions, erasures, removals trigger) {
	background.Every(ctx, time.Second, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		now := time.Now()
		due, err := c.Store.Due(ctx, now, now.Add(-deletionWindow), settleTime)
		deletions.fireIf(due.Deletions || err != nil)
		erasures.fireIf(due.Erasures || err != nil)
		removals.fireIf(due.Removals || err != nil)
	})
}
