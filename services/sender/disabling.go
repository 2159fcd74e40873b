package sender

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// noteHealth queues what SQL must learn from an endpoint's health: that it is failing, has recovered, or is disabled.
func (v *endpointView) noteHealth(e *endpoint.Endpoint) {
	state := v.health.State(e)
	if state.Failures == 0 {
		v.incidents.setFailing(e.ID, false)
	} else if rules := v.rulesOf(e); time.Since(state.GraceSince) >= rules.GracePeriod/10 {
		// Wait for a tenth of the grace period, so that a blip does not cause a notice and an email.
		v.incidents.setFailing(e.ID, state.Failing(rules.DisableAfter, time.Now()))
	}
	if state.Disabled() && state.Supersedes(e.DisabledState) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.unsaved[e.ID] = e
	}
}

// saveDisabled copies the disabled state of endpoints from Redis to SQL, so that it survives a loss of Redis's data.
func (v *endpointView) saveDisabled(ctx context.Context) {
	v.mu.Lock()
	unsaved := maps.Clone(v.unsaved)
	v.mu.Unlock()
	for id, e := range unsaved {
		if err := v.saveOneDisabled(ctx, e); err != nil && !errors.Is(err, storage.ErrNotFound) {
			v.Log.Warn("cannot store that an endpoint is disabled; trying again", "endpoint", id, "error", err)
			return
		}
		v.mu.Lock()
		if v.unsaved[id] == e {
			delete(v.unsaved, id)
		}
		v.mu.Unlock()
	}
}

func (v *endpointView) saveOneDisabled(ctx context.Context, e *endpoint.Endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, 3*queryTimeout)
	defer cancel()
	state := v.health.State(e)
	var saved bool
	_, err := v.Endpoints.Update(ctx, e.Tenant, e.ID, func(stored *endpoint.Endpoint) error {
		// An Enable may have come first.
		if saved = state.Disabled() && state.Supersedes(stored.DisabledState); saved {
			stored.DisabledState = state.DisabledState
		}
		return nil
	})
	if err == nil && saved {
		disablings.Inc()
		v.Log.Warn("endpoint disabled", "tenant", e.Tenant, "endpoint", e.ID, "reason", state.DisabledReason, "failures", state.Failures)
	}
	return err
}
