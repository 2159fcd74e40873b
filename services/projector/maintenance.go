package projector

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// pruneInterval is long, because pruning checks every pair of endpoint and event type.
	pruneInterval = 6 * time.Hour
	// deletionWindow is how long after an endpoint's deletion the projector goes on failing its pending deliveries. The sender ends any that
	// are logged later, when they come due.
	deletionWindow = time.Minute
)

// runMaintenance runs the maintenance tasks until ctx ends. Each has its own loop, because any of them may take long.
func (c Config) runMaintenance(ctx context.Context) {
	ctx = storage.WithWorkload(ctx, storage.Jobs, "")
	var loops sync.WaitGroup
	loops.Go(func() { c.repeat(ctx, time.Minute, "remove old log rows", c.expire) })
	loops.Go(func() { c.repeat(ctx, time.Minute, "index the log", c.Store.Log.Optimize) })
	loops.Go(func() { c.repeat(ctx, pruneInterval, "remove what the log no longer refers to", c.prune) })
	loops.Go(func() { background.Every(ctx, time.Second, c.failPendingOfDeleted) })
	loops.Go(func() { background.Every(ctx, time.Second, c.purgeErased) })
	loops.Wait()
}

// repeat runs a task at once, and then at each interval, or more often if the retention is shorter.
func (c Config) repeat(ctx context.Context, interval time.Duration, what string, task func(context.Context) error) {
	once := func(ctx context.Context) {
		if err := task(ctx); err != nil && ctx.Err() == nil {
			c.Log.Warn("cannot "+what+"; trying again later", "error", err)
		}
	}
	once(ctx)
	background.Every(ctx, min(c.Retention, interval), once)
}

func (c Config) expire(ctx context.Context) error {
	return c.Store.Expire(ctx, time.Now(), c.Retention)
}

func (c Config) prune(ctx context.Context) error {
	return errors.Join(c.Store.Log.Prune(ctx), c.Store.PruneTombstones(ctx, time.Now()))
}

func (c Config) failPendingOfDeleted(ctx context.Context) {
	bounded, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := c.Store.FailPendingOfDeleted(bounded, time.Now().Add(-deletionWindow)); err != nil && ctx.Err() == nil {
		c.Log.Warn("cannot end the deliveries of deleted endpoints; trying again", "error", err)
	}
}

func (c Config) purgeErased(ctx context.Context) {
	// A write that began before an erasure ends within writeTimeout.
	if err := c.Store.PurgeErased(ctx, time.Now(), 2*writeTimeout); err != nil && ctx.Err() == nil {
		c.Log.Warn("cannot remove an erased tenant's rows; trying again", "error", err)
	}
}
