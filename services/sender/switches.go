package sender

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
)

func (c *endpointCache) noteHealth(e *endpoint.Endpoint) {
	state := c.health.State(e)
	if state.Failures == 0 {
		c.alarms.note(e.ID, false)
	} else if rules := c.rulesOf(e); time.Since(state.GraceSince) >= rules.GracePeriod/10 {
		// The first trials come fast, and a blip is not worth a notice and a mail.
		c.alarms.note(e.ID, state.Failing(rules.DisableAfter, time.Now()))
	}
	if state.Disabled() && state.Supersedes(e.Switch) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unsaved[e.ID] = e
	}
}

// saveSwitches copies disabled flags to SQL, from where an emptied Redis gets them back.
func (c *endpointCache) saveSwitches(ctx context.Context) {
	c.mu.Lock()
	unsaved := maps.Clone(c.unsaved)
	c.mu.Unlock()
	for id, e := range unsaved {
		if err := c.saveSwitch(ctx, e); err != nil && !errors.Is(err, storage.ErrNotFound) {
			c.Log.Warn("cannot store that an endpoint is disabled; trying again", "endpoint", id, "error", err)
			return
		}
		c.mu.Lock()
		if c.unsaved[id] == e {
			delete(c.unsaved, id)
		}
		c.mu.Unlock()
	}
}

func (c *endpointCache) saveSwitch(ctx context.Context, e *endpoint.Endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, 3*queryTimeout)
	defer cancel()
	state := c.health.State(e)
	var saved bool
	_, err := c.Endpoints.Update(ctx, e.Tenant, e.ID, func(stored *endpoint.Endpoint) error {
		// An Enable may have come first.
		if saved = state.Disabled() && state.Supersedes(stored.Switch); saved {
			stored.Switch = state.Switch
		}
		return nil
	})
	if err == nil && saved {
		disablings.Inc()
		c.Log.Warn("endpoint disabled", "tenant", e.Tenant, "endpoint", e.ID, "reason", state.DisabledReason, "failures", state.Failures)
	}
	return err
}
