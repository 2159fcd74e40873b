package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// Endpoint is an endpoint as it may be shown: its credentials are masked.
type Endpoint struct {
	*endpoint.Endpoint
	URL     string
	Headers map[string]string
	// Rules and Concurrency are the ones in force, defaults included.
	Rules       *profile.Profile
	Concurrency int
	Health      health.State
	// PublicKey is empty unless requests are signed with a key pair.
	PublicKey string
	// OverlapEnd is zero unless a former secret still signs.
	OverlapEnd time.Time
	CreatedAt  time.Time
	Backlog    backlog.Summary
	// unreachable says that its backlog waits for a fault of ours to end.
	unreachable bool
}

// WaitReason says why its backlog waits.
func (e *Endpoint) WaitReason() health.WaitReason {
	return e.Health.WaitReason(e.Endpoint, e.Rules, e.unreachable)
}

// InGrace reports whether a burst of failures has the endpoint in its grace period.
func (e *Endpoint) InGrace() bool { return e.Health.InGrace(e.Rules, time.Now()) }

// GraceEnd is zero unless the endpoint is InGrace.
func (e *Endpoint) GraceEnd() time.Time {
	if !e.InGrace() {
		return time.Time{}
	}
	return e.Health.GraceSince.Add(e.Rules.GracePeriod)
}

func (c *Endpoints) withStatus(ctx context.Context, e *endpoint.Endpoint) (*Endpoint, error) {
	shown, err := c.allWithStatus(ctx, e)
	if err != nil {
		return nil, err
	}
	return shown[0], nil
}

func (c *Endpoints) allWithStatus(ctx context.Context, stored ...*endpoint.Endpoint) ([]*Endpoint, error) {
	endpointIDs := make([]string, len(stored))
	for i, e := range stored {
		endpointIDs[i] = e.ID
	}
	states := c.readHealth(ctx, endpointIDs...)
	backlogs, err := c.backlog.Summaries(ctx, endpointIDs)
	if err != nil {
		return nil, err
	}
	// Without Redis the reason is only less exact, and readHealth has logged the failure.
	unreachable, _ := c.redis.Unreachable(ctx, slices.Collect(maps.Keys(backlogs))...)
	shown := make([]*Endpoint, len(stored))
	for i, e := range stored {
		d, err := c.vault.Open(e.ID, e.Credentials)
		if err != nil {
			return nil, err
		}
		shown[i] = c.view(e, d, states[i])
		shown[i].Backlog, shown[i].unreachable = backlogs[e.ID], unreachable[e.ID]
	}
	return shown, nil
}

// readHealth does without Redis if it is down: SQL still knows who is disabled.
func (c *Endpoints) readHealth(ctx context.Context, endpointIDs ...string) []health.State {
	states, err := c.redis.Read(ctx, endpointIDs...)
	if err != nil {
		c.log.Warn("cannot read failure counts; showing them as 0", "error", err)
		return make([]health.State, len(endpointIDs))
	}
	return states
}

func (c *Endpoints) view(e *endpoint.Endpoint, d credentials.Credentials, state health.State) *Endpoint {
	masked := d.Masked()
	createdAt, _ := ids.Endpoint.Time(e.ID)
	shown := &Endpoint{
		Endpoint:    e,
		URL:         masked.URL,
		Headers:     masked.Headers,
		Rules:       notice.RulesFor(e.Tenant, c.profiles.Resolve(e.Profile)),
		Concurrency: cmp.Or(e.MaxConcurrency, c.DefaultConcurrency),
		Health:      state.With(e.Switch),
		OverlapEnd:  d.OverlapEnd(time.Now()),
		CreatedAt:   createdAt,
	}
	if shown.Rules.Signature == profile.SignatureEd25519 {
		shown.PublicKey = credentials.PublicKey(d.Secret)
	}
	return shown
}
