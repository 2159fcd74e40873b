// Package controldb stores all that is in SQL except the delivery log and the backlog: endpoints, keys, jobs and the like.
// Each kind of thing has a type of its own, so that a caller can be given only what it uses.
package controldb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Tables is all of the package's stores. Each is safe for concurrent use.
type Tables struct {
	Audit         *Audit
	Cancellations *Cancellations
	DeadLetters   *DeadLetters
	Endpoints     *Endpoints
	Erasures      *Erasures
	Incidents     *Incidents
	Keys          *Keys
	Links         *Links
	LogLocation   *LogLocation
	Mails         *MailAllowances
	Recoveries    *Recoveries
	Removals      *Removals
	Repairs       *Repairs
	Sessions      *Sessions
	Sources       *Sources

	db *sqldb.DB
}

// New returns the stores in db. It runs no query.
func New(db *sqldb.DB) *Tables {
	erasures := &Erasures{db: db}
	removals := &Removals{db, erasures}
	return &Tables{
		Audit: &Audit{db}, Cancellations: &Cancellations{db}, DeadLetters: &DeadLetters{db, removals}, Endpoints: &Endpoints{db},
		Erasures: erasures, Incidents: &Incidents{db}, Keys: &Keys{db}, Links: &Links{db}, Recoveries: &Recoveries{db},
		Removals: removals, Repairs: &Repairs{db}, Sources: &Sources{db}, Mails: &MailAllowances{db}, LogLocation: &LogLocation{db}, db: db,
		Sessions: &Sessions{db},
	}
}

// Counts is the figures that the status report shows, over all tenants.
type Counts struct {
	Endpoints, DisabledEndpoints int64
	// The dead letters that were published again are left out.
	DeadLetters, RecentDeadLetters    int64
	RunningRecoveries, RunningRepairs int64
}

// Counts reads the counts. Dead letters from recent onwards count as recent.
func (t *Tables) Counts(ctx context.Context, recent time.Time) (Counts, error) {
	scan := sqldb.ScanFields(func(c *Counts) []any {
		return []any{&c.Endpoints, &c.DisabledEndpoints, &c.DeadLetters, &c.RecentDeadLetters, &c.RunningRecoveries, &c.RunningRepairs}
	})
	return sqldb.QueryOne(ctx, t.db.Reader, scan, `SELECT e.*, d.*,
			(SELECT count(*) FROM recoveries WHERE status = 'running'), (SELECT count(*) FROM repairs WHERE status = 'running')
		FROM (SELECT count(*) AS live, count(*) FILTER (WHERE disabled_reason <> '') AS disabled FROM endpoints WHERE deleted_at = 0) e,
			(SELECT count(*) AS letters, count(*) FILTER (WHERE id >= $1) AS recent FROM dead_letters WHERE republished_at = 0) d`,
		ids.Ref.Floor(recent))
}

const (
	day            = 24 * time.Hour
	auditRetention = 400 * day
)

// Expire removes expired portal links, sessions and mail allowances, old audit entries, and the dead letters and finished jobs from before cutoff.
func (t *Tables) Expire(ctx context.Context, now, cutoff time.Time) error {
	deadLetters := fmt.Sprintf(`DELETE FROM dead_letters WHERE id < $1 AND id IN (
		SELECT id FROM dead_letters aged WHERE id < $1 ORDER BY id LIMIT %d%s)`, sqldb.ChunkRows, t.db.SkipLocked("aged"))
	return errors.Join(
		removeOld(ctx, t.db, "dead letters", deadLetters, ids.Ref.Floor(cutoff)),
		t.Endpoints.removeStrayShapes(ctx),
		removeOld(ctx, t.db, "portal links", `DELETE FROM portal_links WHERE expires_at < $1`, now.UnixMilli()),
		removeOld(ctx, t.db, "console sessions", `DELETE FROM console_sessions WHERE expires_at < $1`, now.UnixMilli()),
		removeOld(ctx, t.db, "mail allowances", `DELETE FROM mail_allowances WHERE expires_at < $1`, now.UnixMilli()),
		removeOld(ctx, t.db, "recoveries", `DELETE FROM recoveries WHERE finished_at BETWEEN 1 AND $1`, cutoff.UnixMilli()),
		removeOld(ctx, t.db, "repairs", `DELETE FROM repairs WHERE finished_at BETWEEN 1 AND $1`, cutoff.UnixMilli()),
		removeOld(ctx, t.db, "audit entries", `DELETE FROM audit WHERE id < $1`, ids.Audit.Floor(now.Add(-auditRetention))),
	)
}

func removeOld[T string | int64](ctx context.Context, db *sqldb.DB, what, statement string, before T) error {
	if err := db.ChangeInChunks(ctx, statement, before); err != nil {
		return fmt.Errorf("remove old %s: %w", what, err)
	}
	return nil
}

// Lease is one worker's hold on a job.
type Lease struct {
	Worker string
	Until  time.Time
}

// renewLease extends a lease, unless it was released: a late heartbeat must not take it back.
func renewLease(ctx context.Context, db *sqldb.DB, table, condition, id string, lease Lease) error {
	_, err := sqldb.QueryOne(storage.WithWorkload(ctx, storage.Leases, ""), db.Writer, sqldb.ScanValue[string], `UPDATE `+table+` SET leased_until = $1
		WHERE worker = $2 AND leased_until > 0 AND `+condition+` RETURNING worker`, storage.ToMillis(lease.Until), lease.Worker, id)
	return err
}
