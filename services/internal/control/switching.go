package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// Enable switches an endpoint on, and sets its failure count to 0.
func (c *Control) Enable(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return c.flip(ctx, act(ctx, "endpoint.enable", tenant, id), func(current endpoint.Switch) (endpoint.Switch, error) {
		return current.Enabled(time.Now()), c.allowedOn(current)
	})
}

// Suspend switches an endpoint off so that its partner cannot switch it on.
func (c *Control) Suspend(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return c.flip(ctx, act(ctx, "endpoint.suspend", tenant, id), func(current endpoint.Switch) (endpoint.Switch, error) {
		if current.DisabledReason == endpoint.Suspended {
			return current, nil
		}
		// A new epoch, so that it supersedes any other reason.
		now := time.Now().UTC().Truncate(time.Millisecond)
		return endpoint.Switch{Epoch: current.Enabled(now).Epoch, DisabledReason: endpoint.Suspended, DisabledAt: now}, nil
	})
}

// Disable switches an endpoint off. It takes over one that its profile has disabled, so that nothing
// switches that on again by itself.
func (c *Control) Disable(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return c.flip(ctx, act(ctx, "endpoint.disable", tenant, id), func(current endpoint.Switch) (endpoint.Switch, error) {
		if current.DisabledReason.ByRules() {
			current.Epoch, current.DisabledReason = current.Enabled(time.Now()).Epoch, endpoint.Manual
		} else if !current.Disabled() {
			current.DisabledReason, current.DisabledAt = endpoint.Manual, time.Now().UTC().Truncate(time.Millisecond)
		}
		return current, nil
	})
}

// Pause makes an endpoint's deliveries wait.
func (c *Control) Pause(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return c.changeAndShow(ctx, act(ctx, "endpoint.pause", tenant, id), func(e *endpoint.Endpoint) error {
		if !e.Paused() {
			e.PausedAt = time.Now().UTC().Truncate(time.Millisecond)
		}
		return nil
	})
}

// Resume undoes Pause, and nothing else.
func (c *Control) Resume(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return c.changeAndShow(ctx, act(ctx, "endpoint.resume", tenant, id), func(e *endpoint.Endpoint) error {
		e.PausedAt = time.Time{}
		return nil
	})
}

// flip stores the switch in SQL, which senders read too, so Redis may be down.
func (c *Control) flip(ctx context.Context, what controldb.AuditEntry, next func(endpoint.Switch) (endpoint.Switch, error)) (*Endpoint, error) {
	inRedis := c.readHealth(ctx, what.Target)[0]
	e, err := c.change(ctx, what, func(e *endpoint.Endpoint) (err error) {
		e.Switch, err = next(inRedis.With(e.Switch).Switch)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.announceSwitch(ctx, e)
	return c.show(ctx, e)
}

func (c *Control) announceSwitch(ctx context.Context, e *endpoint.Endpoint) {
	if _, err := c.Health.Apply(ctx, redis.Switched(e.ID, e.Switch)); err != nil {
		c.Log.Warn("cannot tell Redis of a switch; a sender will", "endpoint", e.ID, "error", err)
	}
}
