package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// Endpoints reads and changes endpoints.
type Endpoints struct {
	// DefaultConcurrency applies to the endpoints that set no max_concurrency.
	DefaultConcurrency int

	store        *controldb.Endpoints
	auditStore   *controldb.Audit
	backlog      *backlog.Store
	redis        *redis.Store
	vault        *vault.Vault
	profiles     *profile.Set
	guard        *egress.Guard
	maxPerTenant int
	log          *slog.Logger
}

const noEndpoint = NotFoundError("endpoint")

// Create returns the new endpoint and its secret.
func (c *Endpoints) Create(ctx context.Context, tenant string, settings Settings) (*Endpoint, string, error) {
	e, d, err := c.newEndpoint(ctx, tenant, settings)
	if err != nil {
		return nil, "", err
	}
	if e.Credentials, err = c.vault.Seal(e.ID, d); err != nil {
		return nil, "", err
	}
	err = c.store.Create(ctx, e, c.maxPerTenant, auditEntry(ctx, "endpoint.create", tenant, e.ID))
	if err != nil {
		return nil, "", c.explainStoreError(err)
	}
	return c.view(e, d, health.State{}), d.Secret, nil
}

// newEndpoint leaves it to the caller to seal the destination.
func (c *Endpoints) newEndpoint(ctx context.Context, tenant string, settings Settings) (e *endpoint.Endpoint, d credentials.Credentials, err error) {
	if err := event.CheckTenant(tenant); err != nil {
		return nil, d, err
	}
	if settings.URL == nil {
		return nil, d, invalidf("url", "is required")
	}
	// The name is stored, so that a new default does not change what a partner verifies.
	e = &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Profile: c.profiles.Default().Name}
	err = c.apply(ctx, settings, e, &d)
	return e, d, err
}

// explainStoreError puts into words why the store did not take an endpoint.
func (c *Endpoints) explainStoreError(err error) error {
	switch {
	case errors.Is(err, controldb.ErrTooManyEndpoints):
		return ConflictError(fmt.Sprintf("the limit of %d endpoints per tenant is reached; delete one first", c.maxPerTenant))
	case errors.Is(err, controldb.ErrExternalIDTaken):
		return ConflictError("external_id: another endpoint of this tenant has it")
	}
	return orNotFound(err, noEndpoint)
}

// Update changes the settings that are given.
func (c *Endpoints) Update(ctx context.Context, tenant, id string, settings Settings) (*Endpoint, error) {
	update := auditEntry(ctx, "endpoint.update", tenant, id)
	update.Fields = settings.names()
	return c.changeCredentials(ctx, update, func(e *endpoint.Endpoint, d *credentials.Credentials) error { return c.apply(ctx, settings, e, d) })
}

// Delete leaves a tombstone without the credentials.
func (c *Endpoints) Delete(ctx context.Context, tenant, id string) error {
	_, err := c.change(ctx, auditEntry(ctx, "endpoint.delete", tenant, id), func(e *endpoint.Endpoint) error {
		e.Delete(time.Now())
		return checkNotSuspended(ctx, e.Switch)
	})
	if err != nil {
		return err
	}
	c.forgetHealth(ctx, id)
	return nil
}

func (c *Endpoints) forgetHealth(ctx context.Context, endpointIDs ...string) {
	for _, id := range endpointIDs {
		if err := c.redis.Forget(ctx, id); err != nil {
			c.log.Warn("cannot remove a deleted endpoint's failure count from Redis", "endpoint", id, "error", err)
			return
		}
	}
}

// Get finds one of a tenant's endpoints.
func (c *Endpoints) Get(ctx context.Context, tenant, id string) (*Endpoint, error) {
	e, err := c.load(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return c.withStatus(ctx, e)
}

// List lists a tenant's endpoints.
func (c *Endpoints) List(ctx context.Context, tenant string, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(event.CheckTenant(tenant), checkCursor(page, ids.Endpoint)); err != nil {
		return list, err
	}
	stored, err := c.store.List(ctx, tenant, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = c.allWithStatus(ctx, stored.Items...)
	return list, err
}

// Choices lists all of a tenant's endpoints for a person to choose from, without their failure counts and backlogs.
func (c *Endpoints) Choices(ctx context.Context, tenant string) ([]*Endpoint, error) {
	stored, err := c.store.List(ctx, tenant, storage.Page{Limit: c.maxPerTenant})
	if err != nil {
		return nil, err
	}
	choices := make([]*Endpoint, len(stored.Items))
	for i, e := range stored.Items {
		d, err := c.vault.Open(e.ID, e.Credentials)
		if err != nil {
			return nil, err
		}
		choices[i] = c.view(e, d, health.State{})
	}
	return choices, nil
}

// ListByExternalID lists the one endpoint that has this external id, or none.
func (c *Endpoints) ListByExternalID(ctx context.Context, tenant, externalID string) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(event.CheckTenant(tenant), invalid("external_id", endpoint.CheckExternalID(externalID))); err != nil {
		return list, err
	}
	e, err := c.store.GetByExternalID(ctx, tenant, externalID)
	if errors.Is(err, storage.ErrNotFound) {
		return list, nil
	} else if err != nil {
		return list, err
	}
	list.Items, err = c.allWithStatus(ctx, e)
	return list, err
}

func (c *Endpoints) load(ctx context.Context, tenant, id string) (*endpoint.Endpoint, error) {
	if err := checkID(tenant, ids.Endpoint, id, noEndpoint); err != nil {
		return nil, err
	}
	e, err := c.store.Get(ctx, tenant, id)
	return e, orNotFound(err, noEndpoint)
}

// change edits the endpoint that the audit entry names.
func (c *Endpoints) change(ctx context.Context, entry controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*endpoint.Endpoint, error) {
	if err := checkID(entry.Tenant, ids.Endpoint, entry.Target, noEndpoint); err != nil {
		return nil, err
	}
	e, err := c.store.Update(ctx, entry.Tenant, entry.Target, edit, entry)
	return e, c.explainStoreError(err)
}

func (c *Endpoints) changeAndView(ctx context.Context, entry controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*Endpoint, error) {
	e, err := c.change(ctx, entry, edit)
	if err != nil {
		return nil, err
	}
	return c.withStatus(ctx, e)
}

// Search lists endpoints across tenants.
func (c *Endpoints) Search(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkCursor(page, ids.Endpoint)); err != nil {
		return list, err
	}
	stored, err := c.store.Search(ctx, filter, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = c.allWithStatus(ctx, stored.Items...)
	return list, err
}
