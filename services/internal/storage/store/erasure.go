package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// EraseTenant deletes a tenant's endpoints, links, keys and jobs, and marks all
// that it logged before now as erased. PurgeErased then removes those rows. It
// returns the ids of the endpoints.
func (s *Store) EraseTenant(ctx context.Context, tenant string, now time.Time, audit AuditEntry) (endpointIDs []string, err error) {
	err = s.revise(ctx, func(tx *sql.Tx, revision int64) error {
		live, err := queryAll(ctx, tx, scanEndpoint, selectEndpoints+`WHERE tenant = $1 AND deleted_at = 0`, tenant)
		if err != nil {
			return err
		}
		// Each needs a revision of its own, because readers page by revision.
		for _, e := range live {
			e.Delete(now)
			if err := saveEndpoint(ctx, tx, e, revision); err != nil {
				return err
			}
			revision, endpointIDs = revision+1, append(endpointIDs, e.ID)
		}
		if _, err := tx.ExecContext(ctx, `UPDATE catalog SET revision = $1`, revision); err != nil {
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
			if _, err := tx.ExecContext(ctx, statement, tenant); err != nil {
				return err
			}
		}
		return s.insertWithin(ctx, tx, insertAudit([]AuditEntry{audit}))
	})
	return endpointIDs, err
}

// erasure is one tenant's latest.
type erasure struct {
	tenant string
	at     time.Time
}

func scanErasure(rows *sql.Rows) (e erasure, err error) {
	err = rows.Scan(&e.tenant, millis{&e.at})
	return e, err
}

// firstKept is the lowest ref that is not erased. The name may be used again from there on.
func (e erasure) firstKept() string { return ids.Ref.Floor(e.at.Add(time.Millisecond)) }

// erasedRefs has each erased tenant's firstKept.
type erasedRefs map[string]string

func (e erasedRefs) covers(tenant, ref string) bool { return ref < e[tenant] }

// erasureCache is replaced whole. With a lock, deliveries would wait while a job that held it waited for a connection.
type erasureCache struct {
	// version is a sum that every erasure changes.
	version int64
	refs    erasedRefs
}

// erasures takes in every erasure that was committed before the call.
func (s *Store) erasures(ctx context.Context) (erasedRefs, error) {
	version, err := queryOne(ctx, s.reader, scanValue[int64], `SELECT CAST(coalesce(sum(erased_at), 0) AS bigint) FROM erasures`)
	if err != nil {
		return nil, fmt.Errorf("look for erased tenants: %w", err)
	}
	if cached := s.erased.Load(); cached != nil && cached.version == version {
		return cached.refs, nil
	}
	all, err := queryAll(ctx, s.reader, scanErasure, `SELECT tenant, erased_at FROM erasures`)
	if err != nil {
		return nil, fmt.Errorf("read the erased tenants: %w", err)
	}
	refs := make(erasedRefs, len(all))
	for _, e := range all {
		refs[e.tenant] = e.firstKept()
	}
	s.erased.Store(&erasureCache{version, refs})
	return refs, nil
}

// Erased says whether a tenant's event, given by its ref, is from before the tenant's erasure.
type Erased func(tenant, ref string) bool

// Erased knows of every erasure that was committed before the call.
func (s *Store) Erased(ctx context.Context) (Erased, error) {
	refs, err := s.erasures(ctx)
	return refs.covers, err
}
