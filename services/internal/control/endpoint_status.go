package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// Enable switches an endpoint on, and sets its failure count to 0.
func (es *Endpoints) Enable(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return es.setStatus(ctx, auditEntry(ctx, "endpoint.enable", tenant, id), func(current endpoint.DisabledState) (endpoint.DisabledState, error) {
		if current.DisabledReason == endpoint.Suspended {
			if err := requireAdmin(ctx, "this endpoint is suspended, and lifting that needs the scope admin"); err != nil {
				return current, err
			}
		}
		return current.Reenable(time.Now()), checkNotSuspended(ctx, current)
	})
}

// Suspend switches an endpoint off so that its partner cannot switch it on.
func (es *Endpoints) Suspend(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return es.setStatus(ctx, auditEntry(ctx, "endpoint.suspend", tenant, id), func(current endpoint.DisabledState) (endpoint.DisabledState, error) {
		if current.DisabledReason == endpoint.Suspended {
			return current, nil
		}
		// A new epoch, so that it supersedes any other reason.
		now := time.Now().UTC().Truncate(time.Millisecond)
		return endpoint.DisabledState{Epoch: current.Reenable(now).Epoch, DisabledReason: endpoint.Suspended, DisabledAt: now}, nil
	})
}

// Disable switches an endpoint off. If its profile has already disabled it, the reason becomes manual, so that self-healing does not
// enable it again.
func (es *Endpoints) Disable(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return es.setStatus(ctx, auditEntry(ctx, "endpoint.disable", tenant, id), func(current endpoint.DisabledState) (endpoint.DisabledState, error) {
		if current.DisabledReason.IsAutomatic() {
			current.Epoch, current.DisabledReason = current.Reenable(time.Now()).Epoch, endpoint.Manual
		} else if !current.Disabled() {
			current.DisabledReason, current.DisabledAt = endpoint.Manual, time.Now().UTC().Truncate(time.Millisecond)
		}
		return current, nil
	})
}

// Pause makes an endpoint's deliveries wait.
func (es *Endpoints) Pause(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return es.changeAndView(ctx, auditEntry(ctx, "endpoint.pause", tenant, id), func(e *endpoint.Endpoint) error {
		if !e.Paused() {
			e.PausedAt = time.Now().UTC().Truncate(time.Millisecond)
		}
		return nil
	})
}

// Resume undoes Pause, and nothing else.
func (es *Endpoints) Resume(ctx context.Context, tenant, id string) (*Endpoint, error) {
	return es.changeAndView(ctx, auditEntry(ctx, "endpoint.resume", tenant, id), func(e *endpoint.Endpoint) error {
		e.PausedAt = time.Time{}
		return nil
	})
}

// setStatus stores the endpoint's new DisabledState in SQL, and then in Redis. Senders read both, so it works while Redis is down.
func (es *Endpoints) setStatus(
	ctx context.Context, entry controldb.AuditEntry, next func(endpoint.DisabledState) (endpoint.DisabledState, error),
) (*Endpoint, error) {
	inRedis := es.readHealth(ctx, entry.Target)[0]
	e, err := es.change(ctx, entry, func(e *endpoint.Endpoint) (err error) {
		e.DisabledState, err = next(inRedis.With(e.DisabledState).DisabledState)
		return err
	})
	if err != nil {
		return nil, err
	}
	es.saveStatusInRedis(ctx, e)
	return es.withStatus(ctx, e)
}

func (es *Endpoints) saveStatusInRedis(ctx context.Context, e *endpoint.Endpoint) {
	if _, err := es.redis.Apply(ctx, redis.DisabledStateChanged(e.ID, e.DisabledState)); err != nil {
		es.log.Warn("cannot tell Redis of a switch; a sender will", "endpoint", e.ID, "error", err)
	}
}

func checkNotSuspended(ctx context.Context, current endpoint.DisabledState) error {
	if isPartner(ctx) && current.DisabledReason == endpoint.Suspended {
		return ConflictError("the sender of these webhooks has suspended this endpoint; ask them to lift that")
	}
	return nil
}
