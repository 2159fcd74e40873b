package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// ErrRecoveryRunning says that the endpoint has a running recovery already.
var ErrRecoveryRunning = errors.New("a recovery is running")

// JobStatus is where a recovery or a repair stands.
type JobStatus string

// The statuses, as the API shows them.
const (
	JobRunning   JobStatus = "running"
	JobCompleted JobStatus = "completed"
	JobCancelled JobStatus = "cancelled"
	// JobStopped is only for a recovery, and has a reason: the endpoint was disabled or deleted.
	JobStopped JobStatus = "stopped"
)

// Recovery is a job that replays what an endpoint missed.
type Recovery struct {
	ID, Tenant, EndpointID string
	Since, Until           time.Time
	// Rate is in replays a second.
	Rate   int
	DryRun bool
	// Revival marks a job that nobody asked for by itself. It leaves out what a filter could not judge.
	Revival         bool
	Status          JobStatus
	Reason          string
	Total, Replayed int64
	// Batch is written before its deliveries are replayed, and counted in Replayed.
	// Whoever takes the job over replays it again, which makes the same records.
	Batch      []string
	FinishedAt time.Time
}

// CreatedAt is when the job was asked for.
func (r *Recovery) CreatedAt() time.Time {
	at, _ := ids.Recovery.Time(r.ID)
	return at
}

// Missed picks the deliveries that the job has yet to replay.
func (r *Recovery) Missed() DeliveryFilter {
	return DeliveryFilter{
		Tenant: r.Tenant, EndpointID: r.EndpointID, Since: r.Since, Until: r.Until, NotReplayed: true, NoFilterErrors: r.Revival,
		// A revival may reach beyond its start, and must not replay its own replays that fail.
		ReplaysUntil: r.CreatedAt(),
		Statuses:     []hookferryv1.DeliveryStatus{hookferryv1.DeliveryStatus_DELIVERY_STATUS_FAILED, hookferryv1.DeliveryStatus_DELIVERY_STATUS_SKIPPED},
	}
}

const recoveryColumns = `id, tenant, endpoint_id, since_at, until_at, rate, dry_run, status, reason, total, replayed, batch, finished_at, revival`

func scanRecovery(rows *sql.Rows) (*Recovery, error) {
	var r Recovery
	var batch string
	err := rows.Scan(&r.ID, &r.Tenant, &r.EndpointID, millis{&r.Since}, millis{&r.Until}, &r.Rate, &r.DryRun,
		&r.Status, &r.Reason, &r.Total, &r.Replayed, &batch, millis{&r.FinishedAt}, &r.Revival)
	r.Batch = strings.Fields(batch)
	return &r, err
}

// CreateRecovery stores a job. An endpoint has at most one that is running.
func (s *Store) CreateRecovery(ctx context.Context, r *Recovery) error {
	return createRecovery(ctx, s.writer, r, time.Time{})
}

func createRecovery(ctx context.Context, db querier, r *Recovery, notBefore time.Time) error {
	_, err := queryOne(ctx, db, scanValue[string], `INSERT INTO recoveries (`+recoveryColumns+`, worker, leased_until)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '', $9, 0, '', $10, $11, '', $12) ON CONFLICT DO NOTHING RETURNING id`,
		r.ID, r.Tenant, r.EndpointID, toMillis(r.Since), toMillis(r.Until), r.Rate, toFlag(r.DryRun), string(r.Status), r.Total,
		toMillis(r.FinishedAt), toFlag(r.Revival), toMillis(notBefore))
	if errors.Is(err, ErrNotFound) {
		return ErrRecoveryRunning
	}
	return err
}

// Recovery finds one of a tenant's jobs.
func (s *Store) Recovery(ctx context.Context, tenant, id string) (*Recovery, error) {
	return queryOne(ctx, s.reader, scanRecovery, `SELECT `+recoveryColumns+` FROM recoveries WHERE id = $1 AND tenant = $2`, id, tenant)
}

// LatestRecovery finds an endpoint's newest job that is no dry run.
func (s *Store) LatestRecovery(ctx context.Context, endpointID string) (*Recovery, error) {
	return queryOne(ctx, s.reader, scanRecovery,
		`SELECT `+recoveryColumns+` FROM recoveries WHERE endpoint_id = $1 AND dry_run = 0 ORDER BY id DESC LIMIT 1`, endpointID)
}

// CancelRecovery leaves a job that has ended as it is.
func (s *Store) CancelRecovery(ctx context.Context, tenant, id string, now time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE recoveries SET status = 'cancelled', finished_at = $1
		WHERE id = $2 AND tenant = $3 AND status = 'running'`, now.UnixMilli(), id, tenant)
	return err
}

// idleRecovery is the condition that no worker holds a job at the time $1. A job
// waits for the worker of a cancelled one, whose last batch it would replay again.
const idleRecovery = `status = 'running' AND leased_until < $1 AND NOT EXISTS (SELECT 1 FROM recoveries other
	WHERE other.endpoint_id = recoveries.endpoint_id AND other.status = 'cancelled' AND other.leased_until >= $1)`

// IdleRecoveries lists the ids of running jobs that no worker holds.
func (s *Store) IdleRecoveries(ctx context.Context, now time.Time, limit int) ([]string, error) {
	return queryAll(ctx, s.reader, scanValue[string], `SELECT id FROM recoveries WHERE `+idleRecovery+` LIMIT $2`, now.UnixMilli(), limit)
}

// LeaseRecovery takes a job, or returns ErrNotFound unless it is idle.
func (s *Store) LeaseRecovery(ctx context.Context, id string, now time.Time, lease Lease) (*Recovery, error) {
	return queryOne(ctx, s.writer, scanRecovery, `UPDATE recoveries SET worker = $2, leased_until = $3
		WHERE id = $4 AND `+idleRecovery+` RETURNING `+recoveryColumns, now.UnixMilli(), lease.Worker, toMillis(lease.Until), id)
}

// SaveRecovery stores a job's progress. It returns ErrNotFound if the job was cancelled or another worker has it.
func (s *Store) SaveRecovery(ctx context.Context, r *Recovery, worker string) error {
	_, err := queryOne(ctx, s.writer, scanValue[string], `UPDATE recoveries
		SET status = $1, reason = $2, total = $3, replayed = $4, batch = $5, finished_at = $6, until_at = $7
		WHERE id = $8 AND worker = $9 AND status = 'running' RETURNING id`,
		string(r.Status), r.Reason, r.Total, r.Replayed, strings.Join(r.Batch, " "), toMillis(r.FinishedAt), toMillis(r.Until), r.ID, worker)
	return err
}

// ReleaseRecovery ends a worker's lease early, if it still has it.
func (s *Store) ReleaseRecovery(ctx context.Context, id, worker string) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE recoveries SET leased_until = 0 WHERE id = $1 AND worker = $2`, id, worker)
	return err
}
