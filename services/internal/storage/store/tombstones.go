package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// tombstonesKept outlasts the rollups, which an erasure finds by the tombstone. It also counts from the migration
// that allowed pruning, because a binary from before it learns of a deletion in no other way.
const tombstonesKept = 35 * day

// prunable is the condition that a row of endpoints was deleted before $1, and that nothing needs it any more.
const prunable = `deleted_at > 0 AND deleted_at < $1
	AND (SELECT migrated_at FROM tombstone_pruning) < $1
	AND NOT EXISTS (SELECT 1 FROM streams s WHERE s.tenant = endpoints.tenant AND s.endpoint_id = endpoints.id)
	AND NOT EXISTS (SELECT 1 FROM erasures WHERE erasures.tenant = endpoints.tenant AND purged_at = 0)`

// PruneTombstones removes the endpoints that were deleted long ago and have left the log.
func (s *Store) PruneTombstones(ctx context.Context, now time.Time) error {
	for {
		old, err := queryAll(ctx, s.reader, scanValue[string], `SELECT id FROM endpoints WHERE `+prunable+` LIMIT $2`,
			now.Add(-tombstonesKept).UnixMilli(), boundValues)
		if err != nil || len(old) == 0 {
			return err
		}
		if err := inTransaction(ctx, s.writer, func(tx *sql.Tx) error { return deleteTombstones(ctx, tx, old) }); err != nil {
			return fmt.Errorf("remove old tombstones: %w", err)
		}
	}
}

func deleteTombstones(ctx context.Context, tx *sql.Tx, endpointIDs []string) error {
	var args arguments
	list := args.bindAll(endpointIDs)
	revisions, err := queryAll(ctx, tx, scanValue[int64], `DELETE FROM endpoints WHERE id IN (`+list+`) RETURNING revision`, args...)
	if err != nil || len(revisions) == 0 {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM incidents WHERE endpoint_id IN (`+list+`)`, args...); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE tombstone_pruning SET revision = $1 WHERE revision < $1`, slices.Max(revisions))
	return err
}

// PrunedRevision is the highest revision of a tombstone that was removed. A reader
// that has not come so far may miss deletions, and must compare with LiveEndpointIDs.
func (s *Store) PrunedRevision(ctx context.Context) (int64, error) {
	return queryOne(ctx, s.reader, scanValue[int64], `SELECT revision FROM tombstone_pruning`)
}

// LiveEndpointIDs lists all endpoints that have not been deleted.
func (s *Store) LiveEndpointIDs(ctx context.Context) ([]string, error) {
	return queryAll(ctx, s.reader, scanValue[string], `SELECT id FROM endpoints WHERE deleted_at = 0`)
}
