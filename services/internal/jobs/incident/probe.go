package incident

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

var selfHealer = control.Principal{ID: "self_heal", Name: "self-healing", Role: control.Operator}

// selfHealApplies is false for an endpoint that a person disabled, or whose response status said to stop.
func (c *check) selfHealApplies() bool {
	return c.rules.SelfHeal != nil && c.health.DisabledReason == endpoint.TooManyFailures &&
		time.Since(c.health.DisabledAt) < c.rules.SelfHeal.GiveUpAfter
}

// probeIfDue probes a disabled endpoint when its next probe is due, and enables it if the probe is delivered.
func (c *check) probeIfDue(ctx context.Context) (err error) {
	// No check is scheduled here: the row is woken when a sender stores the disabled state in SQL, and when the endpoint is resumed.
	if !c.selfHealApplies() || !c.endpoint.DisabledState.Disabled() || c.endpoint.Paused() {
		return nil
	}
	// Finding the outage's start in a large log can take as long as a probe, so it counts against the same limit. That leaves workers and
	// connections for notices.
	if !c.probeLimiter.TryAcquire(1) {
		c.checkAgainAt(time.Now().Add(limiterRetryDelay))
		return nil
	}
	defer c.probeLimiter.Release(1)
	ctx = storage.WithWorkload(ctx, storage.Jobs, c.endpoint.Tenant)
	if c.NextProbeAt.IsZero() {
		if c.MissedSince, err = c.Recoveries.OutageStart(ctx, c.endpoint); err != nil {
			return err
		}
		c.NextProbeAt = c.health.DisabledAt.Add(probeDelay(c.rules.SelfHeal, c.Probes))
	}
	if due := slices.MaxFunc([]time.Time{c.NextProbeAt, c.health.RetryAfterEnd}, time.Time.Compare); time.Now().Before(due) {
		c.checkAgainAt(due)
		return nil
	}
	return c.probe(control.WithPrincipal(ctx, selfHealer))
}

func (c *check) probe(ctx context.Context) error {
	var enabled bool
	err := c.saveThen(ctx, func(ctx context.Context) error {
		delivered, err := c.Deliveries.Probe(ctx, c.endpoint, c.MissedSince, c.Probes)
		if delivered && err == nil {
			enabled, err = c.Recoveries.EnableAndRecover(ctx, c.endpoint, c.MissedSince, c.rules.SelfHeal.Rate)
		}
		return err
	})
	if err != nil {
		return err
	}
	c.Probes++
	if enabled {
		c.Log.Info("endpoint healed", "tenant", c.endpoint.Tenant, "endpoint", c.EndpointID)
		return c.enterStage(ctx, controldb.Healthy, selfHealer.ID)
	}
	c.NextProbeAt = time.Now().UTC().Add(probeDelay(c.rules.SelfHeal, c.Probes))
	c.checkAgainAt(c.NextProbeAt)
	return nil
}

// probeDelay doubles with each probe. Up to a tenth of jitter spreads out the endpoints that one outage disabled.
func probeDelay(heal *profile.SelfHeal, probes int) time.Duration {
	wait := heal.ProbeAfter
	for ; probes > 0 && wait < heal.LongestWait; probes-- {
		wait = min(2*wait, heal.LongestWait)
	}
	return wait + rand.N(wait/10+1)
}
