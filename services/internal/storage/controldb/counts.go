package controldb

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Counts is the figures that the status report shows, over all tenants.
type Counts struct {
	Endpoints, DisabledEndpoints int64
	// The dead letters that were published again are left out.
	DeadLetters, RecentDeadLetters    int64
	RunningRecoveries, RunningRepairs int64
}

// Counts reads the counts. Dead letters from recent onwards count as recent.
func (t *Tables) Counts(ctx context.Context, recent time.Time) (Counts, error) {
	scan := func(rows *sql.Rows) (c Counts, err error) {
		err = rows.Scan(&c.Endpoints, &c.DisabledEndpoints, &c.DeadLetters, &c.RecentDeadLetters, &c.RunningRecoveries, &c.RunningRepairs)
		return c, err
	}
	return sqldb.QueryOne(ctx, t.db.Reader, scan, `SELECT e.*, d.*,
			(SELECT count(*) FROM recoveries WHERE status = 'running'), (SELECT count(*) FROM repairs WHERE status = 'running')
		FROM (SELECT count(*) AS live, count(*) FILTER (WHERE disabled_reason <> '') AS disabled FROM endpoints WHERE deleted_at = 0) e,
			(SELECT count(*) AS letters, count(*) FILTER (WHERE id >= $1) AS recent FROM dead_letters WHERE republished_at = 0) d`,
		ids.Ref.Floor(recent))
}
