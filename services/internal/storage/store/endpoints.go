package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

var (
	// ErrTooManyEndpoints says that the tenant is at its limit.
	ErrTooManyEndpoints = errors.New("too many endpoints")
	// ErrExternalIDTaken says that another of the tenant's endpoints has that external id.
	ErrExternalIDTaken = errors.New("the external id is taken")
)

const (
	endpointColumns = `id, tenant, description, event_types, profile, max_concurrency, key_id, destination,
		epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision, rate_limit, paused_at, external_id, filter, contact_email`
	selectEndpoints = `SELECT ` + endpointColumns + ` FROM endpoints `
)

func scanEndpoint(rows *sql.Rows) (*endpoint.Endpoint, error) {
	var e endpoint.Endpoint
	var eventTypes string
	err := rows.Scan(&e.ID, &e.Tenant, &e.Description, &eventTypes, &e.Profile, &e.MaxConcurrency,
		&e.Credentials.KeyID, &e.Credentials.Box, &e.Switch.Epoch, &e.Switch.DisabledReason, millis{&e.Switch.DisabledAt},
		millis{&e.UpdatedAt}, millis{&e.DeletedAt}, &e.Revision, &e.RateLimit, millis{&e.PausedAt}, &e.ExternalID, &e.Filter, &e.ContactEmail)
	e.EventTypes = strings.Fields(eventTypes)
	return &e, err
}

// saveEndpoint stores e at the given revision.
func saveEndpoint(ctx context.Context, tx *sql.Tx, e *endpoint.Endpoint, revision int64) error {
	e.Revision, e.UpdatedAt = revision, time.Now().UTC().Truncate(time.Millisecond)
	if _, err := tx.ExecContext(ctx, `DELETE FROM endpoints WHERE id = $1`, e.ID); err != nil {
		return err
	}
	if e.ExternalID != "" {
		if _, err := externalEndpoint(ctx, tx, e.Tenant, e.ExternalID); !errors.Is(err, ErrNotFound) {
			return cmp.Or(err, ErrExternalIDTaken)
		}
	}
	_, err := tx.ExecContext(ctx,
		`INSERT INTO endpoints (`+endpointColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)`,
		e.ID, e.Tenant, e.Description, strings.Join(e.EventTypes, " "), e.Profile, e.MaxConcurrency,
		e.Credentials.KeyID, e.Credentials.Box, e.Switch.Epoch, string(e.Switch.DisabledReason), toMillis(e.Switch.DisabledAt),
		toMillis(e.UpdatedAt), toMillis(e.DeletedAt), e.Revision, e.RateLimit, toMillis(e.PausedAt), e.ExternalID, e.Filter, e.ContactEmail)
	return err
}

// revise runs work with the catalogue's next revision, while no other change can run.
func (s *Store) revise(ctx context.Context, work func(tx *sql.Tx, revision int64) error) error {
	return inTransaction(ctx, s.writer, func(tx *sql.Tx) error {
		revision, err := queryOne(ctx, tx, scanValue[int64], `UPDATE catalog SET revision = revision + 1 RETURNING revision`)
		if err != nil {
			return fmt.Errorf("take the next revision: %w", err)
		}
		return work(tx, revision)
	})
}

// CreateEndpoint stores e unless its tenant already has limit endpoints. The
// audit entries are stored with it or not at all.
func (s *Store) CreateEndpoint(ctx context.Context, e *endpoint.Endpoint, limit int, audit ...AuditEntry) error {
	return s.revise(ctx, func(tx *sql.Tx, revision int64) error {
		count, err := countEndpoints(ctx, tx, e.Tenant)
		if err != nil {
			return err
		}
		if count >= limit {
			return ErrTooManyEndpoints
		}
		return cmp.Or(saveEndpoint(ctx, tx, e, revision), s.insertWithin(ctx, tx, insertAudit(audit)))
	})
}

func countEndpoints(ctx context.Context, tx *sql.Tx, tenant string) (int, error) {
	count, err := queryOne(ctx, tx, scanValue[int64], `SELECT count(*) FROM endpoints WHERE tenant = $1 AND deleted_at = 0`, tenant)
	return int(count), err
}

// UpdateEndpoint applies change to the endpoint as it is now, and returns the
// result. An error from change leaves it as it was.
func (s *Store) UpdateEndpoint(
	ctx context.Context, tenant, id string, change func(*endpoint.Endpoint) error, audit ...AuditEntry,
) (*endpoint.Endpoint, error) {
	var e *endpoint.Endpoint
	err := s.revise(ctx, func(tx *sql.Tx, revision int64) (err error) {
		if e, err = liveEndpoint(ctx, tx, tenant, id); err != nil {
			return err
		}
		if err := change(e); err != nil {
			return err
		}
		return cmp.Or(saveEndpoint(ctx, tx, e, revision), s.insertWithin(ctx, tx, insertAudit(audit)))
	})
	return e, err
}

// Endpoint finds one of a tenant's endpoints, unless it was deleted.
func (s *Store) Endpoint(ctx context.Context, tenant, id string) (*endpoint.Endpoint, error) {
	return liveEndpoint(ctx, s.reader, tenant, id)
}

func liveEndpoint(ctx context.Context, db querier, tenant, id string) (*endpoint.Endpoint, error) {
	return queryOne(ctx, db, scanEndpoint, selectEndpoints+`WHERE id = $1 AND tenant = $2 AND deleted_at = 0`, id, tenant)
}

// EndpointByExternalID finds one of a tenant's endpoints by the operator's name for it.
func (s *Store) EndpointByExternalID(ctx context.Context, tenant, externalID string) (*endpoint.Endpoint, error) {
	return externalEndpoint(ctx, s.reader, tenant, externalID)
}

func externalEndpoint(ctx context.Context, db querier, tenant, externalID string) (*endpoint.Endpoint, error) {
	// The last term lets the partial index serve. A tombstone has no external id.
	return queryOne(ctx, db, scanEndpoint, selectEndpoints+`WHERE tenant = $1 AND external_id = $2 AND external_id <> ''`, tenant, externalID)
}

// Endpoints lists a tenant's endpoints.
func (s *Store) Endpoints(ctx context.Context, tenant string, page Page) (List[*endpoint.Endpoint], error) {
	fetched, err := queryAll(ctx, s.reader, scanEndpoint,
		selectEndpoints+`WHERE tenant = $1 AND deleted_at = 0 AND id < $2 ORDER BY id DESC LIMIT $3`, tenant, page.before(), page.fetch())
	return cutPage(fetched, page, func(e *endpoint.Endpoint) string { return e.ID }), err
}

// CatalogRevision is the revision of the latest change to any endpoint.
func (s *Store) CatalogRevision(ctx context.Context) (int64, error) {
	return queryOne(ctx, s.reader, scanValue[int64], `SELECT revision FROM catalog`)
}

// EndpointsChangedAfter lists the next changes after a revision, tombstones too, oldest first.
func (s *Store) EndpointsChangedAfter(ctx context.Context, revision int64, limit int) ([]*endpoint.Endpoint, error) {
	return queryAll(ctx, s.reader, scanEndpoint, selectEndpoints+`WHERE revision > $1 ORDER BY revision LIMIT $2`, revision, limit)
}

// KeyIDs lists the encryption keys that endpoints are stored under.
func (s *Store) KeyIDs(ctx context.Context) ([]string, error) {
	return queryAll(ctx, s.reader, scanValue[string], `SELECT DISTINCT key_id FROM endpoints WHERE deleted_at = 0`)
}

// EndpointsUnderOtherKeys lists the next endpoints after an id that are not stored under the given encryption key.
func (s *Store) EndpointsUnderOtherKeys(ctx context.Context, keyID, afterID string, limit int) ([]*endpoint.Endpoint, error) {
	return queryAll(ctx, s.reader, scanEndpoint,
		selectEndpoints+`WHERE key_id <> $1 AND deleted_at = 0 AND id > $2 ORDER BY id LIMIT $3`, keyID, afterID, limit)
}
