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
func (p projector) runMaintenance(ctx context.Context) {
	ctx = storage.WithWorkload(ctx, storage.Jobs, "")
	var loops sync.WaitGroup
	loops.Go(func() { p.repeat(ctx, time.Minute, "remove old log rows", p.expire) })
	loops.Go(func() { p.repeat(ctx, time.Minute, "index the log", p.Store.Log.Optimize) })
	loops.Go(func() { p.repeat(ctx, pruneInterval, "remove what the log no longer refers to", p.prune) })
	loops.Go(func() { background.Every(ctx, time.Second, p.failPendingOfDeleted) })
	loops.Go(func() { background.Every(ctx, time.Second, p.purgeErased) })
	loops.Wait()
}

// repeat runs a task at once, and then at each interval, or more often if the retention is shorter.
func (p projector) repeat(ctx context.Context, interval time.Duration, what string, task func(context.Context) error) {
	once := func(ctx context.Context) {
		if err := task(ctx); err != nil && ctx.Err() == nil {
			p.Log.Warn("cannot "+what+"; trying again later", "error", err)
		}
	}
	once(ctx)
	background.Every(ctx, min(p.Retention, interval), once)
}

func (p projector) expire(ctx context.Context) error {
	return p.Store.Expire(ctx, time.Now(), p.Retention)
}

func (p projector) prune(ctx context.Context) error {
	return errors.Join(p.Store.Log.Prune(ctx), p.Store.PruneTombstones(ctx, time.Now()))
}

func (p projector) failPendingOfDeleted(ctx context.Context) {
	bounded, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := p.Store.FailPendingOfDeleted(bounded, time.Now().Add(-deletionWindow)); err != nil && ctx.Err() == nil {
		p.Log.Warn("cannot end the deliveries of deleted endpoints; trying again", "error", err)
	}
}

func (p projector) purgeErased(ctx context.Context) {
	// A write that began before an erasure ends within writeTimeout.
	if err := p.Store.PurgeErased(ctx, time.Now(), 2*writeTimeout); err != nil && ctx.Err() == nil {
		p.Log.Warn("cannot remove an erased tenant's rows; trying again", "error", err)
	}
}
