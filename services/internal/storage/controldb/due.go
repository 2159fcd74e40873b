package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Due says which kinds of clean-up have work.
type Due struct{ Deletions, Erasures, Removals bool }

// Due asks in one query what Endpoints.DeletedSince, Erasures.ToPurge and Removals.ToSweep would, because it is asked every second.
func (t *Tables) Due(ctx context.Context, now, deletedSince time.Time, settle time.Duration) (Due, error) {
	scan := sqldb.ScanFields(func(d *Due) []any { return []any{&d.Deletions, &d.Erasures, &d.Removals} })
	return sqldb.QueryOne(ctx, t.db.Reader, scan, `SELECT (SELECT coalesce(max(deleted_at), 0) FROM endpoints WHERE deleted_at > 0) >= $3,
		EXISTS (SELECT 1 FROM erasures `+wherePurgeIsDue+`), (SELECT coalesce(min(sweep_at), $2 + 1) FROM payload_removals WHERE sweep_at > 0) <= $2`,
		settle.Milliseconds(), now.UnixMilli(), deletedSince.UnixMilli())
}
