package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Lease is one worker's hold on a job.
type Lease struct {
	Worker string
	Until  time.Time
}

// renewLease extends a lease, unless it was released: a late heartbeat must not take it back.
func renewLease(ctx context.Context, db *sqldb.DB, table, condition, id string, lease Lease) error {
	_, err := sqldb.QueryOne(storage.WithWorkload(ctx, storage.Leases, ""), db.Writer, sqldb.ScanValue[string], `UPDATE `+table+` SET leased_until = $1
		WHERE worker = $2 AND leased_until > 0 AND `+condition+` RETURNING worker`, sqldb.ToMillis(lease.Until), lease.Worker, id)
	return err
}
