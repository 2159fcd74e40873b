package controldb

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// tombstoneRetention is how long a deleted endpoint's row is kept. It outlasts the rollups, because an erasure finds those by the
// tombstone. Nothing is pruned until this long after the migration that allowed pruning, because older binaries learn of a deletion only
// from its tombstone.
const tombstoneRetention = 35 * day

// DeletedSince lists the tombstones of the endpoints that were deleted from a time on.
func (s *Endpoints) DeletedSince(ctx context.Context, since time.Time) ([]*endpoint.Endpoint, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE deleted_at > 0 AND deleted_at >= $1`, since.UnixMilli())
}

// DeletedOf lists a tenant's tombstones.
func (s *Endpoints) DeletedOf(ctx context.Context, tenant string) ([]*endpoint.Endpoint, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE tenant = $1 AND deleted_at > 0`, tenant)
}

// OldTombstones lists the next tombstones after an id that are old enough to remove, and that no purge still needs.
func (s *Endpoints) OldTombstones(ctx context.Context, now time.Time, afterID string) ([]*endpoint.Endpoint, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE deleted_at > 0 AND deleted_at < $1 AND id > $2
		AND (SELECT migrated_at FROM tombstone_pruning) < $1
		AND NOT EXISTS (SELECT 1 FROM erasures WHERE erasures.tenant = endpoints.tenant AND purged_at = 0)
		ORDER BY id LIMIT $3`, now.Add(-tombstoneRetention).UnixMilli(), afterID, sqldb.MaxInList)
}

// RemoveTombstones deletes tombstones that OldTombstones returned, and their incidents.
func (s *Endpoints) RemoveTombstones(ctx context.Context, endpointIDs []string) error {
	if len(endpointIDs) == 0 {
		return nil
	}
	var args sqldb.Arguments
	list := args.BindAll(endpointIDs)
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		revisions, err := sqldb.QueryAll(ctx, tx, sqldb.ScanValue[int64], `DELETE FROM endpoints WHERE id IN (`+list+`) RETURNING revision`, args...)
		if err != nil || len(revisions) == 0 {
			return err
		}
		if err := sqldb.Exec(ctx, tx, `DELETE FROM incidents WHERE endpoint_id IN (`+list+`)`, args...); err != nil {
			return err
		}
		return sqldb.Exec(ctx, tx, `UPDATE tombstone_pruning SET revision = $1 WHERE revision < $1`, slices.Max(revisions))
	})
}

// PrunedRevision is the highest revision of a removed tombstone. A reader at a lower revision may have missed deletions, and must compare
// its endpoints with LiveIDs.
func (s *Endpoints) PrunedRevision(ctx context.Context) (int64, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[int64], `SELECT revision FROM tombstone_pruning`)
}

// LiveIDs lists all endpoints that have not been deleted.
func (s *Endpoints) LiveIDs(ctx context.Context) ([]string, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string], `SELECT id FROM endpoints WHERE deleted_at = 0`)
}
