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

// heals leaves alone what a person disabled, and an endpoint whose answer said to stop.
func (l *look) heals() bool {
	return l.rules.SelfHeal != nil && l.health.DisabledReason == endpoint.TooManyFailures &&
		time.Since(l.health.DisabledAt) < l.rules.SelfHeal.GiveUpAfter
}

// heal probes the endpoint if that is due, and revives it once it answers.
func (l *look) heal(ctx context.Context) (err error) {
	// The row is woken when a sender has stored the switch, and by Resume.
	if !l.heals() || !l.endpoint.Switch.Disabled() || l.endpoint.Paused() {
		return nil
	}
	// Reading a large log may take as long as a probe, so it too leaves workers and connections for notices.
	if !l.probing.tryToTake() {
		l.lookAgainAt(time.Now().Add(slotWait))
		return nil
	}
	defer l.probing.free()
	ctx = storage.WithWorkload(ctx, storage.Jobs, l.endpoint.Tenant)
	if l.NextProbeAt.IsZero() {
		if l.MissedSince, err = l.Recoveries.OutageStart(ctx, l.endpoint); err != nil {
			return err
		}
		l.NextProbeAt = l.health.DisabledAt.Add(probeWait(l.rules.SelfHeal, l.Probes))
	}
	if due := slices.MaxFunc([]time.Time{l.NextProbeAt, l.health.HeldUntil}, time.Time.Compare); time.Now().Before(due) {
		l.lookAgainAt(due)
		return nil
	}
	return l.probe(control.WithPrincipal(ctx, selfHealer))
}

func (l *look) probe(ctx context.Context) error {
	var revived bool
	err := l.step(ctx, func(ctx context.Context) error {
		answered, err := l.Deliveries.Probe(ctx, l.endpoint, l.MissedSince, l.Probes)
		if answered && err == nil {
			revived, err = l.Recoveries.EnableAndRecover(ctx, l.endpoint, l.MissedSince, l.rules.SelfHeal.Rate)
		}
		return err
	})
	if err != nil {
		return err
	}
	l.Probes++
	if revived {
		l.Log.Info("endpoint healed", "tenant", l.endpoint.Tenant, "endpoint", l.EndpointID)
		return l.enter(ctx, controldb.Healthy, selfHealer.ID)
	}
	l.NextProbeAt = time.Now().UTC().Add(probeWait(l.rules.SelfHeal, l.Probes))
	l.lookAgainAt(l.NextProbeAt)
	return nil
}

// probeWait doubles with each probe. Up to a tenth more spreads the endpoints that one outage took.
func probeWait(heal *profile.SelfHeal, probes int) time.Duration {
	wait := heal.ProbeAfter
	for ; probes > 0 && wait < heal.LongestWait; probes-- {
		wait = min(2*wait, heal.LongestWait)
	}
	return wait + rand.N(wait/10+1)
}
