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
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// Endpoints reads and changes endpoints.
type Endpoints struct {
	// DefaultConcurrency applies to the endpoints that set no max_concurrency.
	DefaultConcurrency int

	store           *controldb.Endpoints
	auditStore      *controldb.Audit
	backlog         store.Backlogs
	deliveryLog     deliverylog.Reader
	redis           *redis.Store
	vault           *vault.Vault
	profiles        *profile.Set
	payloadVersions *version.List
	guard           *egress.Guard
	kafka           *kafka.Writer
	kinds           []endpoint.Kind
	publicURL       string
	maxPerTenant    int
	log             *slog.Logger
}

const noEndpoint = NotFoundError("endpoint")

// explainStoreError turns the store's errors into messages for the caller.
func (es *Endpoints) explainStoreError(err error) error {
	switch {
	case errors.Is(err, controldb.ErrTooManyEndpoints):
		return ConflictError(fmt.Sprintf("the limit of %d endpoints per tenant is reached; delete one first", es.maxPerTenant))
	case errors.Is(err, controldb.ErrExternalIDTaken):
		return ConflictError("external_id: another endpoint of this tenant has it")
	}
	return orNotFound(err, noEndpoint)
}

// Update changes the settings that are given.
func (es *Endpoints) Update(ctx context.Context, tenant, id string, settings Settings) (*Endpoint, error) {
	update := auditEntry(ctx, "endpoint.update", tenant, id)
	update.Fields = settings.names()
	es.lookUp(ctx, &settings)
	return es.changeAndView(ctx, update, func(e *endpoint.Endpoint) error {
		err := es.editCredentials(e, func(e *endpoint.Endpoint, creds *credentials.Credentials) error {
			return es.apply(ctx, settings, e, creds)
		})
		if credentialsErrorIn(err) != "" {
			return es.updateUnreadable(ctx, e, settings, err)
		}
		return err
	})
}

// Delete leaves a tombstone without the credentials.
func (es *Endpoints) Delete(ctx context.Context, tenant, id string) error {
	_, err := es.change(ctx, auditEntry(ctx, "endpoint.delete", tenant, id), func(e *endpoint.Endpoint) error {
		e.Delete(time.Now())
		return checkNotSuspended(ctx, e.DisabledState)
	})
	if err != nil {
		return err
	}
	es.forgetHealth(ctx, id)
	return nil
}

func (es *Endpoints) forgetHealth(ctx context.Context, endpointIDs ...string) {
	for _, id := range endpointIDs {
		if err := es.redis.Forget(ctx, id); err != nil {
			es.log.Warn("cannot remove a deleted endpoint's failure count from Redis", "endpoint", id, "error", err)
			return
		}
	}
}

func (es *Endpoints) Get(ctx context.Context, tenant, id string) (*Endpoint, error) {
	e, err := es.load(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return es.withStatus(ctx, e)
}

// GetAcrossTenants finds an endpoint by its id alone, in any case. It may be one that receives notices, so the caller must have checked
// that the principal may see all tenants.
func (es *Endpoints) GetAcrossTenants(ctx context.Context, id string) (*Endpoint, error) {
	e, err := es.loadInAnyCase(ctx, id)
	if err != nil {
		return nil, err
	}
	return es.withStatus(ctx, e)
}

func (es *Endpoints) loadInAnyCase(ctx context.Context, id string) (*endpoint.Endpoint, error) {
	// This also keeps text such as NUL from the database.
	if len(ids.Endpoint.PrefixesInAnyCase(id)) == 0 {
		return nil, noEndpoint
	}
	found, err := es.store.GetMany(ctx, []string{id})
	if err == nil && len(found) == 0 {
		var spellings []string
		if spellings, err = es.store.Spellings(ctx, id); err == nil {
			found, err = es.store.GetMany(ctx, spellings)
		}
	}
	if err != nil || len(found) != 1 {
		return nil, cmp.Or(err, error(noEndpoint))
	}
	return found[0], nil
}

func (es *Endpoints) withStatus(ctx context.Context, e *endpoint.Endpoint) (*Endpoint, error) {
	views, err := es.viewAll(ctx, e)
	if err != nil {
		return nil, err
	}
	return views[0], nil
}

func (es *Endpoints) load(ctx context.Context, tenant, id string) (*endpoint.Endpoint, error) {
	if err := checkID(ctx, tenant, ids.Endpoint, id, noEndpoint); err != nil {
		return nil, err
	}
	e, err := es.store.Get(ctx, tenant, id)
	return e, orNotFound(err, noEndpoint)
}

// change edits the endpoint that the audit entry names.
func (es *Endpoints) change(ctx context.Context, entry controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*endpoint.Endpoint, error) {
	if err := checkID(ctx, entry.Tenant, ids.Endpoint, entry.Target, noEndpoint); err != nil {
		return nil, err
	}
	e, err := es.store.Update(ctx, entry.Tenant, entry.Target, es.unlessStale(ctx, edit), entry)
	return e, es.explainStoreError(err)
}

func (es *Endpoints) changeAndView(ctx context.Context, entry controldb.AuditEntry, edit func(*endpoint.Endpoint) error) (*Endpoint, error) {
	e, err := es.change(ctx, entry, edit)
	if err != nil {
		return nil, err
	}
	return es.withStatus(ctx, e)
}
