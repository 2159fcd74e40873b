package controldb

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// withNextRevision runs work with the next revision number, while no other change to endpoints can run. Endpoint caches poll that number.
func withNextRevision(ctx context.Context, db *sqldb.DB, work func(tx *sql.Tx, revision int64) error) error {
	return sqldb.InTransaction(ctx, db.Writer, func(tx *sql.Tx) error {
		revision, err := sqldb.QueryOne(ctx, tx, sqldb.ScanValue[int64], `UPDATE catalog SET revision = revision + 1 RETURNING revision`)
		if err != nil {
			return fmt.Errorf("take the next revision: %w", err)
		}
		return work(tx, revision)
	})
}

// Version identifies a state of all endpoints.
type Version struct {
	// Revision is that of the latest change to any endpoint.
	Revision int64
	history  string
}

// Follows reports whether v has every change that an earlier version had. A failover or a restore can lose the latest changes, and later
// changes then take the same revisions.
func (v Version) Follows(earlier Version) bool {
	return v.history == earlier.history && v.Revision >= earlier.Revision
}

// Version reads the current version.
func (s *Endpoints) Version(ctx context.Context) (Version, error) {
	scan := sqldb.ScanFields(func(v *Version) []any { return []any{&v.Revision, &v.history} })
	return sqldb.QueryOne(ctx, s.db.Reader, scan, `SELECT revision, `+s.db.HistoryOf("catalog")+` FROM catalog`)
}

// ChangedAfter lists the next changes after a revision, tombstones too, oldest first.
func (s *Endpoints) ChangedAfter(ctx context.Context, revision int64, limit int) ([]*endpoint.Endpoint, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE revision > $1 ORDER BY revision LIMIT $2`, revision, limit)
}
