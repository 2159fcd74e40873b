package projector

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/retry"
)

const (
	longestExpiryInterval = time.Minute
	// deletionWatch is how long after an endpoint's deletion its pending deliveries
	// are looked for. Any that the log learns of later end when they come due.
	deletionWatch = time.Minute
)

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
