package control

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
)

// resealInterval is how long it takes to catch what a replica with the former key has written since.
const resealInterval = time.Minute

// Reseal keeps all endpoints under the present encryption key, until ctx ends.
func (c *Control) Reseal(ctx context.Context) error {
	reseal := func(ctx context.Context) {
		if count, err := c.resealAll(ctx); err != nil && ctx.Err() == nil {
			c.Log.Warn("cannot move endpoints to the present encryption key; trying again later", "error", err)
		} else if err == nil && count > 0 {
			c.Log.Info("all endpoints are now under the present encryption key", "key_id", c.Vault.KeyID(), "moved", count)
		}
	}
	reseal(ctx)
	retry.Every(ctx, resealInterval, reseal)
	return nil
}

func (c *Control) resealAll(ctx context.Context) (count int, err error) {
	for {
		stale, err := c.Store.EndpointsUnderOtherKeys(ctx, c.Vault.KeyID(), 1000)
		if err != nil || len(stale) == 0 {
			return count, err
		}
		for _, e := range stale {
			if _, err := c.Store.UpdateEndpoint(ctx, e.Tenant, e.ID, c.resealOne); err != nil && !errors.Is(err, store.ErrNotFound) {
				return count, err
			}
		}
		count += len(stale)
	}
}

func (c *Control) resealOne(e *endpoint.Endpoint) error {
	d, err := c.Vault.Open(e.ID, e.Destination)
	if err == nil {
		e.Destination, err = c.Vault.Seal(e.ID, d)
	}
	return err
}
