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
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage"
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

// ErrAddedMeanwhile says that CreateOnce made no endpoint, because there is one that the caller had not seen.
const ErrAddedMeanwhile = ConflictError("an endpoint with this destination has just been added")

// Create returns the new endpoint and its secret.
func (es *Endpoints) Create(ctx context.Context, tenant string, settings Settings) (*Endpoint, string, error) {
	// An empty object removes the setting. A new endpoint has none, so whoever gives one expects batches, and would get none.
	if settings.Batch != nil && !isSet(settings.Batch) {
		return nil, "", invalidf("batch", `is empty: give a field to switch batches on, such as {"max_events": 100}, or leave it out`)
	}
	return es.create(ctx, tenant, settings, func(*controldb.EndpointBatch, *endpoint.Endpoint, credentials.Credentials) error { return nil })
}

// CreateOnce is Create for a form, which may be posted twice. It refuses if an endpoint with the same destination was added since openedAt.
func (es *Endpoints) CreateOnce(ctx context.Context, tenant string, settings Settings, openedAt time.Time) (*Endpoint, error) {
	e, _, err := es.create(ctx, tenant, settings, func(b *controldb.EndpointBatch, e *endpoint.Endpoint, creds credentials.Credentials) error {
		added, err := b.CreatedSince(ctx, tenant, openedAt)
		for _, other := range added {
			stored, err := es.vault.Open(other.ID, other.Credentials)
			// Pull endpoints have no destination, so their descriptions tell them apart.
			if err == nil && stored.Masked().Destination() == creds.Masked().Destination() && (e.Kind != endpoint.Pull || e.Description == other.Description) {
				return ErrAddedMeanwhile
			}
		}
		return err
	})
	return e, err
}

// create runs check in the transaction that stores the endpoint, so no replica can add another between the two.
func (es *Endpoints) create(
	ctx context.Context, tenant string, settings Settings, check func(*controldb.EndpointBatch, *endpoint.Endpoint, credentials.Credentials) error,
) (*Endpoint, string, error) {
	es.lookUp(ctx, &settings)
	e, creds, err := es.newEndpoint(ctx, tenant, settings, es.payloadVersions.Newest())
	if err != nil {
		return nil, "", err
	}
	if e.Credentials, err = es.vault.Seal(e.ID, creds); err != nil {
		return nil, "", err
	}
	err = es.store.Batch(ctx, false, func(b *controldb.EndpointBatch) error {
		if err := check(b, e, creds); err != nil {
			return err
		}
		return b.Create(ctx, e, es.maxPerTenant, auditEntry(ctx, "endpoint.create", tenant, e.ID))
	})
	if err != nil {
		return nil, "", es.explainStoreError(err)
	}
	view := es.newView(ctx, e, health.State{})
	view.PullToken = creds.PullToken
	return view, creds.Secret, nil
}

// newEndpoint builds and validates an endpoint. The caller must seal the credentials into it.
func (es *Endpoints) newEndpoint(
	ctx context.Context, tenant string, settings Settings, defaultVersion string,
) (e *endpoint.Endpoint, creds credentials.Credentials, err error) {
	if err := checkOwner(ctx, tenant); err != nil {
		return nil, creds, err
	}
	kind, err := es.newKind(tenant, settings.Kind)
	if err != nil {
		return nil, creds, err
	}
	if err := cmp.Or(checkFitsKind(settings, kind), checkHasDestination(settings, kind)); err != nil {
		return nil, creds, err
	}
	// The default profile's name is stored, so that a later change of default does not change the signatures that a partner verifies.
	e = &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Kind: kind, Profile: es.profiles.Default().Name}
	if tenant != notice.Tenant {
		e.PayloadVersion = defaultVersion
	}
	err = es.apply(ctx, settings, e, &creds)
	return e, creds, err
}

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

func (es *Endpoints) List(ctx context.Context, tenant string, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkOwner(ctx, tenant); err != nil {
		return list, err
	}
	return es.search(ctx, controldb.EndpointFilter{Tenant: tenant}, page)
}

// Choices lists all of a tenant's endpoints for a person to choose from, without their failure counts and backlogs.
func (es *Endpoints) Choices(ctx context.Context, tenant string) ([]*Endpoint, error) {
	stored, err := es.store.List(ctx, tenant, storage.Page{Limit: es.maxPerTenant})
	if err != nil {
		return nil, err
	}
	choices := make([]*Endpoint, len(stored.Items))
	for i, e := range stored.Items {
		choices[i] = es.newView(ctx, e, health.State{})
	}
	return choices, nil
}

// ListByExternalID lists the one endpoint that has this external id, or none.
func (es *Endpoints) ListByExternalID(ctx context.Context, tenant, externalID string) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(checkOwner(ctx, tenant), invalid("external_id", endpoint.CheckExternalID(externalID))); err != nil {
		return list, err
	}
	e, err := es.store.GetByExternalID(ctx, tenant, externalID)
	if errors.Is(err, storage.ErrNotFound) {
		return list, nil
	} else if err != nil {
		return list, err
	}
	list.Items, err = es.viewAll(ctx, e)
	return list, err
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

// Search lists endpoints across tenants, without those that receive notices.
func (es *Endpoints) Search(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkOptionalTenant(filter.Tenant); err != nil {
		return list, err
	}
	if _, err := es.payloadVersions.Resolve(filter.PayloadVersion); err != nil {
		return list, invalid("payload_version", err)
	}
	filter.ExceptTenant, filter.OldestVersion = notice.Tenant, es.payloadVersions.Oldest()
	return es.search(ctx, filter, page)
}

func (es *Endpoints) search(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkCursor(page, ids.Endpoint); err != nil {
		return list, err
	}
	stored, err := es.store.Search(ctx, filter, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = es.viewAll(ctx, stored.Items...)
	return list, err
}
