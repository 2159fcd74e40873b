package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/destination"
	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/event"
	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/profile"
	"github.com/hookferry/hookferry/services/internal/store"
)

const noEndpoint = NotFoundError("endpoint")

// Endpoint is an endpoint as it may be shown: its credentials are masked.
type Endpoint struct {
	*endpoint.Endpoint
	URL     string
	Headers map[string]string
	// Rules and Concurrency are the ones in force, defaults included.
	Rules       *profile.Profile
	Concurrency int
	Health      health.State
	CreatedAt   time.Time
	Backlog     store.Backlog
}

// WaitReason says why an endpoint's deliveries wait.
type WaitReason string

// The reasons, as the API shows them.
const (
	WaitPaused     WaitReason = "paused"
	WaitRetryAfter WaitReason = "retry_after"
	WaitRateLimit  WaitReason = "rate_limit"
	// WaitConcurrency means that they come faster than the endpoint answers.
	WaitConcurrency WaitReason = "max_concurrency"
)

// WaitReason gives the first of the reasons that applies.
func (e *Endpoint) WaitReason() WaitReason {
	switch {
	case e.Paused():
		return WaitPaused
	case time.Now().Before(e.Health.HeldUntil):
		return WaitRetryAfter
	case e.RateLimit > 0:
		return WaitRateLimit
	}
	return WaitConcurrency
}

// CreateEndpoint returns the new endpoint and its secret.
func (c *Control) CreateEndpoint(ctx context.Context, tenant string, settings Settings) (*Endpoint, string, error) {
	if err := event.CheckTenant(tenant); err != nil {
		return nil, "", err
	}
	if settings.URL == nil {
		return nil, "", invalidf("url", "is required")
	}
	// The name is stored, so that a new default does not change what a partner verifies.
	e := &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Profile: c.Profiles.Default().Name}
	d := destination.Destination{Secret: destination.NewSecret()}
	if err := c.apply(settings, e, &d); err != nil {
		return nil, "", err
	}
	err := c.Store.CreateEndpoint(ctx, e, c.MaxEndpoints, act(ctx, "endpoint.create", tenant, e.ID))
	if err != nil {
		return nil, "", c.explainRefusal(err)
	}
	return c.view(e, d, health.State{}), d.Secret, nil
}

// explainRefusal puts into words why the store did not take an endpoint.
func (c *Control) explainRefusal(err error) error {
	switch {
	case errors.Is(err, store.ErrTooManyEndpoints):
		return ConflictError(fmt.Sprintf("the limit of %d endpoints per tenant is reached; delete one first", c.MaxEndpoints))
	case errors.Is(err, store.ErrExternalIDTaken):
		return ConflictError("external_id: another endpoint of this tenant has it")
	}
	return orMissing(err, noEndpoint)
}

// UpdateEndpoint changes the settings that are given.
func (c *Control) UpdateEndpoint(ctx context.Context, tenant, id string, settings Settings) (*Endpoint, error) {
	update := act(ctx, "endpoint.update", tenant, id)
	update.Fields = settings.names()
	return c.changeAndShow(ctx, update, func(e *endpoint.Endpoint) error {
		d, err := c.Vault.Open(e.ID, e.Destination)
		if err != nil {
			return err
		}
		return c.apply(settings, e, &d)
	})
}

// DeleteEndpoint leaves a tombstone without the credentials.
func (c *Control) DeleteEndpoint(ctx context.Context, tenant, id string) error {
	_, err := c.change(ctx, act(ctx, "endpoint.delete", tenant, id), func(e *endpoint.Endpoint) error {
		e.Delete(time.Now())
		return c.allowedOn(e.Switch)
	})
	if err != nil {
		return err
	}
	c.forget(ctx, id)
	return nil
}

func (c *Control) forget(ctx context.Context, endpointIDs ...string) {
	for _, id := range endpointIDs {
		if err := c.Health.Forget(ctx, id); err != nil {
			c.Log.Warn("cannot remove a deleted endpoint's failure count from Redis", "endpoint", id, "error", err)
			return
		}
	}
}

// Endpoint finds one of a tenant's endpoints.
func (c *Control) Endpoint(ctx context.Context, tenant, id string) (*Endpoint, error) {
	e, err := c.stored(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return c.show(ctx, e)
}

// Endpoints lists a tenant's endpoints.
func (c *Control) Endpoints(ctx context.Context, tenant string, page store.Page) (list store.List[*Endpoint], err error) {
	if err := cmp.Or(event.CheckTenant(tenant), checkCursor(page, ids.Endpoint)); err != nil {
		return list, err
	}
	stored, err := c.Store.Endpoints(ctx, tenant, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = c.showAll(ctx, stored.Items...)
	return list, err
}

// Secret reveals an endpoint's signing secret.
func (c *Control) Secret(ctx context.Context, tenant, id string) (string, error) {
	e, err := c.stored(ctx, tenant, id)
	if err != nil {
		return "", err
	}
	// Written first, so that no secret is read without a trace.
	if err := c.Store.Audit(ctx, act(ctx, "endpoint.read_secret", tenant, id)); err != nil {
		return "", err
	}
	d, err := c.Vault.Open(e.ID, e.Destination)
	return d.Secret, err
}

// checkKey keeps text that no row can have, such as NUL, from the database.
func checkKey(tenant string, kind ids.Kind, id string, missing NotFoundError) error {
	if err := event.CheckTenant(tenant); err != nil || kind.Valid(id) {
		return err
	}
	return missing
}

func (c *Control) stored(ctx context.Context, tenant, id string) (*endpoint.Endpoint, error) {
	if err := checkKey(tenant, ids.Endpoint, id, noEndpoint); err != nil {
		return nil, err
	}
	e, err := c.Store.Endpoint(ctx, tenant, id)
	return e, orMissing(err, noEndpoint)
}

// change edits the endpoint that the audit entry names.
func (c *Control) change(ctx context.Context, what store.AuditEntry, edit func(*endpoint.Endpoint) error) (*endpoint.Endpoint, error) {
	if err := checkKey(what.Tenant, ids.Endpoint, what.Target, noEndpoint); err != nil {
		return nil, err
	}
	e, err := c.Store.UpdateEndpoint(ctx, what.Tenant, what.Target, edit, what)
	return e, c.explainRefusal(err)
}

func (c *Control) changeAndShow(ctx context.Context, what store.AuditEntry, edit func(*endpoint.Endpoint) error) (*Endpoint, error) {
	e, err := c.change(ctx, what, edit)
	if err != nil {
		return nil, err
	}
	return c.show(ctx, e)
}

func (c *Control) show(ctx context.Context, e *endpoint.Endpoint) (*Endpoint, error) {
	shown, err := c.showAll(ctx, e)
	if err != nil {
		return nil, err
	}
	return shown[0], nil
}

func (c *Control) showAll(ctx context.Context, stored ...*endpoint.Endpoint) ([]*Endpoint, error) {
	endpointIDs := make([]string, len(stored))
	for i, e := range stored {
		endpointIDs[i] = e.ID
	}
	states := c.readHealth(ctx, endpointIDs...)
	backlogs, err := c.Store.Backlogs(ctx, endpointIDs)
	if err != nil {
		return nil, err
	}
	shown := make([]*Endpoint, len(stored))
	for i, e := range stored {
		d, err := c.Vault.Open(e.ID, e.Destination)
		if err != nil {
			return nil, err
		}
		shown[i] = c.view(e, d, states[i])
		shown[i].Backlog = backlogs[e.ID]
	}
	return shown, nil
}

// readHealth does without Redis if it is down: SQL still knows who is disabled.
func (c *Control) readHealth(ctx context.Context, endpointIDs ...string) []health.State {
	states, err := c.Health.Read(ctx, endpointIDs...)
	if err != nil {
		c.Log.Warn("cannot read failure counts; showing them as 0", "error", err)
		return make([]health.State, len(endpointIDs))
	}
	return states
}

func (c *Control) view(e *endpoint.Endpoint, d destination.Destination, state health.State) *Endpoint {
	masked := d.Masked()
	createdAt, _ := ids.Endpoint.Time(e.ID)
	return &Endpoint{
		Endpoint:    e,
		URL:         masked.URL,
		Headers:     masked.Headers,
		Rules:       c.Profiles.Resolve(e.Profile),
		Concurrency: cmp.Or(e.MaxConcurrency, c.MaxConcurrency),
		Health:      state.With(e.Switch),
		CreatedAt:   createdAt,
	}
}
