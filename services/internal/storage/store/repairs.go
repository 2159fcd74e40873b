package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// RepairKind is what a repair does.
type RepairKind string

// The kinds, as the API shows them.
const (
	RepairEnable    RepairKind = "enable"
	RepairCancel    RepairKind = "cancel"
	RepairRepublish RepairKind = "republish"
	RepairRebuild   RepairKind = "rebuild"
	RepairRequeue   RepairKind = "requeue"
)

// RepairRequest is stored as this JSON. Each kind takes only some of the fields.
type RepairRequest struct {
	Kind         RepairKind `json:"kind"`
	DryRun       bool       `json:"dry_run,omitzero"`
	Since        time.Time  `json:"since,omitzero"`
	Until        time.Time  `json:"until,omitzero"`
	Tenant       string     `json:"tenant,omitzero"`
	EventType    string     `json:"event_type,omitzero"`
	Reason       string     `json:"reason,omitzero"`
	DeadLetterID string     `json:"dead_letter_id,omitzero"`
	Rate         int        `json:"rate,omitzero"`
}

// Uncounted is a repair's total until its worker knows it.
const Uncounted = -1

// Repair is a job that an operator asked for.
type Repair struct {
	ID string
	RepairRequest
	Status JobStatus
	// Note says what the job waits for, or why it was interrupted.
	Note                 string
	Total, Done, Skipped int64
	// Bookmark is where the next worker goes on. Each kind has its own form.
	Bookmark   string
	FinishedAt time.Time
}

// CreatedAt is when the job was asked for.
func (r *Repair) CreatedAt() time.Time {
	at, _ := ids.Repair.Time(r.ID)
	return at
}

const repairColumns = `id, request, status, note, total, done, skipped, bookmark, finished_at`

func scanRepair(rows *sql.Rows) (*Repair, error) {
	var r Repair
	var request []byte
	if err := rows.Scan(&r.ID, &request, &r.Status, &r.Note, &r.Total, &r.Done, &r.Skipped, &r.Bookmark, millis{&r.FinishedAt}); err != nil {
		return nil, err
	}
	return &r, json.Unmarshal(request, &r.RepairRequest)
}

// CreateRepair stores a job that has not begun.
func (s *Store) CreateRepair(ctx context.Context, r *Repair) error {
	request, err := json.Marshal(r.RepairRequest)
	if err == nil {
		_, err = s.writer.ExecContext(ctx, `INSERT INTO repairs (`+repairColumns+`, worker, leased_until)
			VALUES ($1, $2, $3, '', $4, 0, 0, '', 0, '', 0)`, r.ID, string(request), string(r.Status), r.Total)
	}
	return err
}

// Repair finds a job.
func (s *Store) Repair(ctx context.Context, id string) (*Repair, error) {
	return queryOne(ctx, s.reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE id = $1`, id)
}

// Repairs lists the jobs.
func (s *Store) Repairs(ctx context.Context, page Page) (List[*Repair], error) {
	fetched, err := queryAll(ctx, s.reader, scanRepair,
		`SELECT `+repairColumns+` FROM repairs WHERE id < $1 ORDER BY id DESC LIMIT $2`, page.before(), page.fetch())
	return cutPage(fetched, page, func(r *Repair) string { return r.ID }), err
}

// CancelRepair leaves a job that has ended as it is.
func (s *Store) CancelRepair(ctx context.Context, id string, now time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE repairs SET status = 'cancelled', note = '', finished_at = $1
		WHERE id = $2 AND status = 'running'`, now.UnixMilli(), id)
	return err
}

// RunningRepairs lists, oldest first, the jobs that have not ended.
func (s *Store) RunningRepairs(ctx context.Context) ([]*Repair, error) {
	return queryAll(ctx, s.reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE status = 'running' ORDER BY id`)
}

// IdleRepairs lists, oldest first, the running jobs that no worker holds.
func (s *Store) IdleRepairs(ctx context.Context, now time.Time) ([]*Repair, error) {
	return queryAll(ctx, s.reader, scanRepair,
		`SELECT `+repairColumns+` FROM repairs WHERE status = 'running' AND leased_until < $1 ORDER BY id`, now.UnixMilli())
}

// LeaseRepair takes a job, or returns ErrNotFound if another worker was quicker.
func (s *Store) LeaseRepair(ctx context.Context, id string, now time.Time, lease Lease) (*Repair, error) {
	return queryOne(ctx, s.writer, scanRepair, `UPDATE repairs SET worker = $1, leased_until = $2
		WHERE id = $3 AND status = 'running' AND leased_until < $4 RETURNING `+repairColumns,
		lease.Worker, toMillis(lease.Until), id, now.UnixMilli())
}

// SaveRepair stores a job's progress, or returns ErrNotFound as RenewRepair does.
func (s *Store) SaveRepair(ctx context.Context, r *Repair, worker string) error {
	_, err := queryOne(ctx, s.writer, scanValue[string], `UPDATE repairs
		SET status = $1, note = $2, total = $3, done = $4, skipped = $5, bookmark = $6, finished_at = $7
		WHERE id = $8 AND worker = $9 AND status = 'running' RETURNING id`,
		string(r.Status), storable(r.Note), r.Total, r.Done, r.Skipped, r.Bookmark, toMillis(r.FinishedAt), r.ID, worker)
	return err
}
