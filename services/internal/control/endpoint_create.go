package control

import (
	"cmp"
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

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

// CheckNew returns the mistakes that Create would find.
func (es *Endpoints) CheckNew(ctx context.Context, tenant string, settings Settings) error {
	es.lookUp(ctx, &settings)
	_, _, err := es.newEndpoint(ctx, tenant, settings, es.payloadVersions.Newest())
	return err
}
