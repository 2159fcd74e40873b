package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const noEndpoint = NotFoundError("endpoint")

// CreateEndpoint returns the new endpoint and its secret.
func (c *Control) CreateEndpoint(ctx context.Context, tenant string, settings Settings) (*Endpoint, string, error) {
	e, d, err := c.newEndpoint(tenant, settings)
	if err != nil {
		return nil, "", err
	}
	if e.Credentials, err = c.Vault.Seal(e.ID, d); err != nil {
		return nil, "", err
	}
	err = c.Store.Endpoints.Create(ctx, e, c.MaxEndpoints, act(ctx, "endpoint.create", tenant, e.ID))
	if err != nil {
		return nil, "", c.explainRefusal(err)
	}
	return c.view(e, d, health.State{}), d.Secret, nil
}

// newEndpoint leaves it to the caller to seal the destination.
func (c *Control) newEndpoint(tenant string, settings Settings) (e *endpoint.Endpoint, d credentials.Credentials, err error) {
	if err := event.CheckTenant(tenant); err != nil {
		return nil, d, err
	}
	if settings.URL == nil {
		return nil, d, invalidf("url", "is required")
	}
	// The name is stored, so that a new default does not change what a partner verifies.
	e = &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Profile: c.Profiles.Default().Name}
	err = c.apply(settings, e, &d)
	return e, d, err
}

// explainRefusal puts into words why the store did not take an endpoint.
func (c *Control) explainRefusal(err error) error {
	switch {
	case errors.Is(err, controldb.ErrTooManyEndpoints):
		return ConflictError(fmt.Sprintf("the limit of %d endpoints per tenant is reached; delete one first", c.MaxEndpoints))
	case errors.Is(err, controldb.ErrExternalIDTaken):
		return ConflictError("external_id: another endpoint of this tenant has it")
	}
	return orMissing(err, noEndpoint)
}

// UpdateEndpoint changes the settings that are given.
func (c *Control) UpdateEndpoint(ctx context.Context, tenant, id string, settings Settings) (*Endpoint, error) {
	update := act(ctx, "endpoint.update", tenant, id)
	update.Fields = settings.names()
	return c.changeCredentials(ctx, update, func(e *endpoint.Endpoint, d *credentials.Credentials) error { return c.apply(settings, e, d) })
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
func (c *Control) Endpoints(ctx context.Context, tenant string, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(event.CheckTenant(tenant), checkCursor(page, ids.Endpoint)); err != nil {
		return list, err
	}
	stored, err := c.Store.Endpoints.List(ctx, tenant, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = c.showAll(ctx, stored.Items...)
	return list, err
}

// EndpointChoices lists all of a tenant's endpoints for a person to choose from, without their failure counts and backlogs.
func (c *Control) EndpointChoices(ctx context.Context, tenant string) ([]*Endpoint, error) {
	stored, err := c.Store.Endpoints.List(ctx, tenant, storage.Page{Limit: c.MaxEndpoints})
	if err != nil {
		return nil, err
	}
	choices := make([]*Endpoint, len(stored.Items))
	for i, e := range stored.Items {
		d, err := c.Vault.Open(e.ID, e.Credentials)
		if err != nil {
			return nil, err
		}
		choices[i] = c.view(e, d, health.State{})
	}
	return choices, nil
}

// EndpointsByExternalID lists the one endpoint that has this external id, or none.
func (c *Control) EndpointsByExternalID(ctx context.Context, tenant, externalID string) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(event.CheckTenant(tenant), invalid("external_id", endpoint.CheckExternalID(externalID))); err != nil {
		return list, err
	}
	e, err := c.Store.Endpoints.GetByExternalID(ctx, tenant, externalID)
	if errors.Is(err, storage.ErrNotFound) {
		return list, nil
	} else if err != nil {
		return list, err
	}
	list.Items, err = c.showAll(ctx, e)
	return list, err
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
	e, err := c.Store.Endpoints.Get(ctx, tenant, id)
	return e, orMissing(err, noEndpoint)
}

// change edits the endpoint that the audit entry names.
func (c *Control) change(ctx context.Context, what controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*endpoint.Endpoint, error) {
	if err := checkKey(what.Tenant, ids.Endpoint, what.Target, noEndpoint); err != nil {
		return nil, err
	}
	e, err := c.Store.Endpoints.Update(ctx, what.Tenant, what.Target, edit, what)
	return e, c.explainRefusal(err)
}

func (c *Control) changeAndShow(ctx context.Context, what controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*Endpoint, error) {
	e, err := c.change(ctx, what, edit)
	if err != nil {
		return nil, err
	}
	return c.show(ctx, e)
}
