package store

import (
	"context"
	"time"
)

// Lease is one worker's hold on a job.
type Lease struct {
	Worker string
	Until  time.Time
}

// RenewRecovery returns ErrNotFound if the job has ended or another worker has it.
func (s *Store) RenewRecovery(ctx context.Context, id string, lease Lease) error {
	return s.renew(ctx, "recoveries", `id = $3 AND status = 'running'`, id, lease)
}

// RenewRepair returns ErrNotFound if the job has ended or another worker has it.
func (s *Store) RenewRepair(ctx context.Context, id string, lease Lease) error {
	return s.renew(ctx, "repairs", `id = $3 AND status = 'running'`, id, lease)
}

// RenewIncident returns ErrNotFound if the row was released or another worker has it.
func (s *Store) RenewIncident(ctx context.Context, endpointID string, lease Lease) error {
	return s.renew(ctx, "incidents", `endpoint_id = $3`, endpointID, lease)
}

// renew leaves a lease that was released, so that a late heartbeat does not take it back.
func (s *Store) renew(ctx context.Context, table, condition, id string, lease Lease) error {
	_, err := queryOne(WithWorkload(ctx, leases, ""), s.writer, scanValue[string], `UPDATE `+table+` SET leased_until = $1
		WHERE worker = $2 AND leased_until > 0 AND `+condition+` RETURNING worker`, toMillis(lease.Until), lease.Worker, id)
	return err
}
