package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A repair's lease ends at held_until. The first release looks only at leased_until, and would run a job without the filters that it
// does not know: it would republish all dead letters instead of one group. So a job that this release has touched is leased there forever.
const (
	forever    = `9223372036854775807`
	idleRepair = `status = 'running' AND held_until < $1 AND (leased_until < $1 OR leased_until = ` + forever + `)`
)

// Idle lists, oldest first, the running jobs that no worker holds.
func (s *Repairs) Idle(ctx context.Context, now time.Time) ([]*Repair, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanRepair, `SELECT `+repairColumns+` FROM repairs WHERE `+idleRepair+` ORDER BY id`, now.UnixMilli())
}

// Acquire leases a job. It returns ErrNotFound if the job has ended or another worker has it.
func (s *Repairs) Acquire(ctx context.Context, id string, now time.Time, lease Lease) (*Repair, error) {
	return sqldb.QueryOne(ctx, s.db.Writer, scanRepair, `UPDATE repairs SET worker = $2, held_until = $3, leased_until = `+forever+`
		WHERE id = $4 AND `+idleRepair+` RETURNING `+repairColumns, now.UnixMilli(), lease.Worker, storage.ToMillis(lease.Until), id)
}

// Renew returns ErrNotFound if the job has ended or another worker has it.
func (s *Repairs) Renew(ctx context.Context, id string, lease Lease) error {
	_, err := sqldb.QueryOne(storage.WithWorkload(ctx, storage.Leases, ""), s.db.Writer, sqldb.ScanValue[string],
		`UPDATE repairs SET held_until = $1 WHERE id = $2 AND worker = $3 AND status = 'running' RETURNING id`,
		storage.ToMillis(lease.Until), id, lease.Worker)
	return err
}
