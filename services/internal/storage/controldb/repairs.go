package controldb

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Repairs stores repair jobs.
type Repairs struct{ db *sqldb.DB }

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
	Group        string     `json:"group,omitzero"`
	Rate         int        `json:"rate,omitzero"`
}

// DeadLetters selects what a republish covers.
func (r RepairRequest) DeadLetters() DeadLetterFilter {
	return DeadLetterFilter{ID: r.DeadLetterID, Tenant: r.Tenant, Group: r.Group, Reason: r.Reason, Since: r.Since, Until: r.Until, NotRepublished: true}
}

// Uncounted is a repair's total until its worker knows it.
const Uncounted = -1

// Repair is a job that an operator asked for.
type Repair struct {
	ID string
	RepairRequest
	// StartedBy is empty for a job that an earlier release started.
	StartedBy Actor
	// DryRunID is the dry run that the job confirms, if any.
	DryRunID string
	Status   JobStatus
	// Note says what the job waits for, or why it was interrupted.
	Note                 string
	Total, Done, Skipped int64
	// Cursor is where the next batch starts. Its format depends on the kind.
	Cursor     string
	FinishedAt time.Time
}

// CreatedAt is when the job was asked for.
func (r *Repair) CreatedAt() time.Time {
	at, _ := ids.Repair.Time(r.ID)
	return at
}

// The column "bookmark" holds Cursor.
const repairColumns = `id, request, status, note, total, done, skipped, bookmark, finished_at, actor_id, actor_name, dry_run_id`

func scanRepair(rows *sql.Rows) (*Repair, error) {
	var r Repair
	var request []byte
	err := rows.Scan(&r.ID, &request, &r.Status, &r.Note, &r.Total, &r.Done, &r.Skipped, &r.Cursor, sqldb.Millis(&r.FinishedAt),
		&r.StartedBy.ID, &r.StartedBy.Name, &r.DryRunID)
	if err != nil {
		return nil, err
	}
	return &r, json.Unmarshal(request, &r.RepairRequest)
}

// Create stores a job that has not begun. It stores nothing if another job has confirmed the same dry run.
func (s *Repairs) Create(ctx context.Context, r *Repair) error {
	request, err := json.Marshal(r.RepairRequest)
	if err == nil {
		err = sqldb.Exec(ctx, s.db.Writer, `INSERT INTO repairs (`+repairColumns+`, worker, leased_until)
			VALUES ($1, $2, $3, '', $4, 0, 0, '', 0, $5, $6, $7, '', `+forever+`) ON CONFLICT DO NOTHING`,
			r.ID, string(request), string(r.Status), r.Total, r.StartedBy.ID, r.StartedBy.Name, r.DryRunID)
	}
	return err
}

// Confirmation returns the job that has confirmed a dry run, or ErrNotFound.
func (s *Repairs) Confirmation(ctx context.Context, dryRunID string) (*Repair, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE dry_run_id = $1 AND dry_run_id <> ''`, dryRunID)
}

func (s *Repairs) Get(ctx context.Context, id string) (*Repair, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE id = $1`, id)
}

func (s *Repairs) List(ctx context.Context, page storage.Page) (storage.List[*Repair], error) {
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanRepair,
		`SELECT `+repairColumns+` FROM repairs WHERE id < $1 ORDER BY id DESC LIMIT $2`, page.UpperBound(), page.FetchLimit())
	return storage.CutPage(fetched, page, func(r *Repair) string { return r.ID }), err
}

// Cancel reports whether the job was running. One that has ended stays as it is.
func (s *Repairs) Cancel(ctx context.Context, id string, now time.Time) (bool, error) {
	changed, err := sqldb.ChangedRows(s.db.Writer.ExecContext(ctx, `UPDATE repairs SET status = 'cancelled', note = '', finished_at = $1
		WHERE id = $2 AND status = 'running'`, now.UnixMilli(), id))
	return changed == 1, err
}

// Running lists, oldest first, the jobs that have not ended.
func (s *Repairs) Running(ctx context.Context) ([]*Repair, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE status = 'running' ORDER BY id`)
}

// Save stores a job's progress. It returns ErrNotFound if the job has ended or another worker has it.
func (s *Repairs) Save(ctx context.Context, r *Repair, worker string) error {
	_, err := sqldb.QueryOne(ctx, s.db.Writer, sqldb.ScanValue[string], `UPDATE repairs
		SET status = $1, note = $2, total = $3, done = $4, skipped = $5, bookmark = $6, finished_at = $7
		WHERE id = $8 AND worker = $9 AND status = 'running' RETURNING id`,
		string(r.Status), sqldb.Storable(r.Note), r.Total, r.Done, r.Skipped, r.Cursor, storage.ToMillis(r.FinishedAt), r.ID, worker)
	return err
}
