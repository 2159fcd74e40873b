package controldb

import (
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Erasures stores which tenants were erased, and when.
type Erasures struct {
	db    *sqldb.DB
	cache atomic.Pointer[erasureCache]
}

// Erase deletes a tenant's endpoints, links, keys and jobs, and marks all
// that it logged before now as erased. store.Store.PurgeErased then removes those rows. It
// returns the ids of the endpoints.
func (s *Erasures) Erase(ctx context.Context, tenant string, now time.Time, audit AuditEntry) (endpointIDs []string, err error) {
	err = withNextRevision(ctx, s.db, func(tx *sql.Tx, revision int64) error {
		live, err := sqldb.QueryAll(ctx, tx, scanEndpoint, selectEndpoints+`WHERE tenant = $1 AND deleted_at = 0`, tenant)
		if err != nil {
			return err
		}
		// Each endpoint needs its own revision, because readers page by revision.
		for _, e := range live {
			e.Delete(now)
			if err := saveEndpoint(ctx, tx, e, revision); err != nil {
				return err
			}
			revision, endpointIDs = revision+1, append(endpointIDs, e.ID)
		}
		if err := sqldb.Exec(ctx, tx, `UPDATE catalog SET revision = $1`, revision); err != nil {
			return err
		}
		for _, statement := range []string{
			`DELETE FROM portal_links WHERE tenant = $1`,
			`DELETE FROM api_keys WHERE tenant = $1`,
			`DELETE FROM recoveries WHERE tenant = $1`,
			`UPDATE audit SET actor_name = '' WHERE tenant = $1 AND actor_id LIKE '` + string(ids.Link) + `%'`,
			fmt.Sprintf(`INSERT INTO erasures (tenant, erased_at, purged_at) VALUES ($1, %d, 0)
				ON CONFLICT (tenant) DO UPDATE SET erased_at = excluded.erased_at, purged_at = 0`, now.UnixMilli()),
		} {
			if err := sqldb.Exec(ctx, tx, statement, tenant); err != nil {
				return err
			}
		}
		return s.db.InsertIn(ctx, tx, insertAudit(audit))
	})
	return endpointIDs, err
}

var scanErasure = sqldb.ScanFields(func(e *storage.Erasure) []any { return []any{&e.Tenant, sqldb.Millis(&e.At)} })

// Erased has each erased tenant's FirstKeptRef. It must not be modified.
type Erased map[string]string

// Covers reports whether a tenant's event, given by its ref, is from before the tenant's erasure.
func (e Erased) Covers(tenant, ref string) bool { return ref < e[tenant] }

// erasureCache is swapped atomically. With a mutex, a job that held it while waiting for a connection would block deliveries.
type erasureCache struct {
	// version is a sum that every erasure changes.
	version int64
	refs    Erased
}

const selectErasuresVersion = `SELECT CAST(coalesce(sum(erased_at), 0) AS bigint) FROM erasures`

// Erased returns every erasure that was committed before the call.
func (s *Erasures) Erased(ctx context.Context) (Erased, error) {
	version, err := sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[int64], selectErasuresVersion)
	if err != nil {
		return nil, fmt.Errorf("look for erased tenants: %w", err)
	}
	return s.atVersion(ctx, version)
}

func (s *Erasures) atVersion(ctx context.Context, version int64) (Erased, error) {
	if cached := s.cache.Load(); cached != nil && cached.version == version {
		return cached.refs, nil
	}
	all, err := sqldb.QueryAll(ctx, s.db.Reader, scanErasure, `SELECT tenant, erased_at FROM erasures`)
	if err != nil {
		return nil, fmt.Errorf("read the erased tenants: %w", err)
	}
	refs := make(Erased, len(all))
	for _, e := range all {
		refs[e.Tenant] = e.FirstKeptRef()
	}
	s.cache.Store(&erasureCache{version, refs})
	return refs, nil
}

// $1 is how long writes take to settle, and $2 the time.
const wherePurgeIsDue = `WHERE purged_at = 0 OR purged_at < erased_at + $1 AND erased_at + $1 <= $2`

// ToPurge lists the erasures whose rows must be removed. Each is listed at once, and again after settle, to catch the writes that were in
// flight during the erasure.
func (s *Erasures) ToPurge(ctx context.Context, now time.Time, settle time.Duration) ([]storage.Erasure, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanErasure, `SELECT tenant, erased_at FROM erasures `+wherePurgeIsDue, settle.Milliseconds(), now.UnixMilli())
}

// MarkPurged records a finished purge, by the time at which it began.
func (s *Erasures) MarkPurged(ctx context.Context, e storage.Erasure, began time.Time) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE erasures SET purged_at = $1 WHERE tenant = $2 AND erased_at = $3`,
		began.UnixMilli(), e.Tenant, e.At.UnixMilli())
}
