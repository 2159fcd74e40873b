package projector

import (
	"context"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	longestExpiryInterval = time.Minute
	// deletionWatch is how long after an endpoint's deletion its pending deliveries
	// are looked for. Any that the log learns of later end when they come due.
	deletionWatch = time.Minute
)

// keepHouse runs the chores until ctx ends. Each has its own loop, because any of them may take long.
func (p projector) keepHouse(ctx context.Context) {
	ctx = store.WithWorkload(ctx, store.Jobs, "")
	var loops sync.WaitGroup
	loops.Go(func() { p.expireRegularly(ctx) })
	loops.Go(func() { retry.Every(ctx, time.Second, p.failPendingOfDeleted) })
	loops.Go(func() { retry.Every(ctx, time.Second, p.purgeErased) })
	loops.Wait()
}

func (p projector) expireRegularly(ctx context.Context) {
	expire := func(ctx context.Context) {
		if err := p.Store.Expire(ctx, time.Now(), p.Retention); err != nil && ctx.Err() == nil {
			p.Log.Warn("cannot remove old log rows; trying again later", "error", err)
		}
	}
	expire(ctx)
	retry.Every(ctx, min(p.Retention, longestExpiryInterval), expire)
}

func (p projector) failPendingOfDeleted(ctx context.Context) {
	bounded, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	if err := p.Store.FailPendingOfDeleted(bounded, time.Now().Add(-deletionWatch)); err != nil && ctx.Err() == nil {
		p.Log.Warn("cannot end the deliveries of deleted endpoints; trying again", "error", err)
	}
}

func (p projector) purgeErased(ctx context.Context) {
	// A write that began before an erasure ends within writePatience.
	if err := p.Store.PurgeErased(ctx, time.Now(), 2*writePatience); err != nil && ctx.Err() == nil {
		p.Log.Warn("cannot remove an erased tenant's rows; trying again", "error", err)
	}
}
