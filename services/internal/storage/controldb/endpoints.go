package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Endpoints stores the tenants' endpoints.
type Endpoints struct{ db *sqldb.DB }

var (
	// ErrTooManyEndpoints says that the tenant is at its limit.
	ErrTooManyEndpoints = errors.New("too many endpoints")
	// ErrExternalIDTaken says that another of the tenant's endpoints has that external id.
	ErrExternalIDTaken = errors.New("the external id is taken")
)

const (
	// The column "destination" holds the encrypted credentials.
	endpointColumns = `id, tenant, description, event_types, profile, max_concurrency, key_id, destination,
		epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision, rate_limit, paused_at, external_id, filter, contact_email`
	selectEndpoints = `SELECT ` + endpointColumns + `, ` + versionColumn + `, coalesce(transform, ''), ` + modeColumns +
		` FROM ` + endpointsWithShapes + joinModes
)

func scanEndpoint(rows *sql.Rows) (*endpoint.Endpoint, error) {
	var e endpoint.Endpoint
	var eventTypes string
	var mode modeRow
	err := rows.Scan(&e.ID, &e.Tenant, &e.Description, &eventTypes, &e.Profile, &e.MaxConcurrency,
		&e.Credentials.KeyID, &e.Credentials.Box, &e.DisabledState.Epoch, &e.DisabledState.DisabledReason, sqldb.Millis(&e.DisabledState.DisabledAt),
		sqldb.Millis(&e.UpdatedAt), sqldb.Millis(&e.DeletedAt), &e.Revision, &e.RateLimit,
		sqldb.Millis(&e.PausedAt), &e.ExternalID, &e.Filter, &e.ContactEmail, &e.PayloadVersion, &e.Transform,
		&mode.kind, &mode.ordered, &mode.partition, &mode.maxEvents, &mode.maxWait, &mode.maxBytes)
	mode.copyTo(&e)
	e.EventTypes = strings.Fields(eventTypes)
	return &e, err
}

// saveEndpoint stores e at the given revision.
func saveEndpoint(ctx context.Context, tx *sql.Tx, e *endpoint.Endpoint, revision int64) error {
	isNew := e.Revision == 0 && !e.Deleted()
	e.Revision, e.UpdatedAt = revision, time.Now().UTC().Truncate(time.Millisecond)
	if err := sqldb.Exec(ctx, tx, `DELETE FROM endpoints WHERE id = $1`, e.ID); err != nil {
		return err
	}
	if e.ExternalID != "" {
		if _, err := endpointByExternalID(ctx, tx, e.Tenant, e.ExternalID); !errors.Is(err, storage.ErrNotFound) {
			return cmp.Or(err, ErrExternalIDTaken)
		}
	}
	if err := cmp.Or(saveShape(ctx, tx, e), saveMode(ctx, tx, e, isNew)); err != nil {
		return err
	}
	return sqldb.Exec(ctx, tx,
		`INSERT INTO endpoints (`+endpointColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)`,
		e.ID, e.Tenant, e.Description, strings.Join(e.EventTypes, " "), e.Profile, e.MaxConcurrency,
		e.Credentials.KeyID, e.Credentials.Box, e.DisabledState.Epoch, string(e.DisabledState.DisabledReason), storage.ToMillis(e.DisabledState.DisabledAt),
		storage.ToMillis(e.UpdatedAt), storage.ToMillis(e.DeletedAt), e.Revision, e.RateLimit,
		storage.ToMillis(e.PausedAt), e.ExternalID, e.Filter, e.ContactEmail)
}

// Update applies change to the endpoint as it is now, and returns the
// result. An error from change leaves it as it was.
func (s *Endpoints) Update(
	ctx context.Context, tenant, id string, change func(*endpoint.Endpoint) error, audit ...AuditEntry,
) (*endpoint.Endpoint, error) {
	var e *endpoint.Endpoint
	err := withNextRevision(ctx, s.db, func(tx *sql.Tx, revision int64) (err error) {
		if e, err = liveEndpoint(ctx, tx, tenant, id); err != nil {
			return err
		}
		if err := change(e); err != nil {
			return err
		}
		return cmp.Or(saveEndpoint(ctx, tx, e, revision), s.db.InsertIn(ctx, tx, insertAudit(audit...)))
	})
	return e, err
}

// Get finds one of a tenant's endpoints, unless it was deleted.
func (s *Endpoints) Get(ctx context.Context, tenant, id string) (*endpoint.Endpoint, error) {
	return liveEndpoint(ctx, s.db.Reader, tenant, id)
}

func liveEndpoint(ctx context.Context, db sqldb.Querier, tenant, id string) (*endpoint.Endpoint, error) {
	return sqldb.QueryOne(ctx, db, scanEndpoint, selectEndpoints+`WHERE id = $1 AND tenant = $2 AND deleted_at = 0`, id, tenant)
}

// GetByExternalID finds one of a tenant's endpoints by the operator's name for it.
func (s *Endpoints) GetByExternalID(ctx context.Context, tenant, externalID string) (*endpoint.Endpoint, error) {
	return endpointByExternalID(ctx, s.db.Reader, tenant, externalID)
}

// Spellings lists the ids of endpoints, deleted ones too, that equal typed in some case.
func (s *Endpoints) Spellings(ctx context.Context, typed string) ([]string, error) {
	return sqldb.Spellings(ctx, s.db.Reader, "endpoints", "id", ids.Endpoint, typed)
}

func endpointByExternalID(ctx context.Context, db sqldb.Querier, tenant, externalID string) (*endpoint.Endpoint, error) {
	// The last condition lets the planner use the partial index. A tombstone has no external id.
	return sqldb.QueryOne(ctx, db, scanEndpoint, selectEndpoints+`WHERE tenant = $1 AND external_id = $2 AND external_id <> ''`, tenant, externalID)
}

func (s *Endpoints) List(ctx context.Context, tenant string, page storage.Page) (storage.List[*endpoint.Endpoint], error) {
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint,
		selectEndpoints+`WHERE tenant = $1 AND deleted_at = 0 AND id < $2 ORDER BY id DESC LIMIT $3`, tenant, page.UpperBound(), page.FetchLimit())
	return storage.CutPage(fetched, page, func(e *endpoint.Endpoint) string { return e.ID }), err
}

// EncryptionKeyIDs lists the encryption keys that endpoints are stored under.
func (s *Endpoints) EncryptionKeyIDs(ctx context.Context) ([]string, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string], `SELECT DISTINCT key_id FROM endpoints WHERE deleted_at = 0`)
}

// UnderOtherKeys lists the next endpoints after an id that are not stored under the given encryption key.
func (s *Endpoints) UnderOtherKeys(ctx context.Context, keyID, afterID string, limit int) ([]*endpoint.Endpoint, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint,
		selectEndpoints+`WHERE key_id <> $1 AND deleted_at = 0 AND id > $2 ORDER BY id LIMIT $3`, keyID, afterID, limit)
}

// GetAny finds an endpoint of any tenant, or its tombstone.
func (s *Endpoints) GetAny(ctx context.Context, id string) (*endpoint.Endpoint, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE id = $1`, id)
}

// ProfilesInUse lists the profiles that endpoints name.
func (s *Endpoints) ProfilesInUse(ctx context.Context) ([]string, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string], `SELECT DISTINCT profile FROM endpoints WHERE deleted_at = 0 ORDER BY 1`)
}

// GetMany finds endpoints of any tenant, in no order. It leaves out those that were deleted.
func (s *Endpoints) GetMany(ctx context.Context, endpointIDs []string) ([]*endpoint.Endpoint, error) {
	if len(endpointIDs) == 0 {
		return nil, nil
	}
	var args sqldb.Arguments
	query := selectEndpoints + `WHERE deleted_at = 0 AND id IN (` + args.BindAll(endpointIDs) + `)`
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, query, args...)
}
