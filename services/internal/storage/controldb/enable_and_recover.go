package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// recoveryLead is how far beyond the switch a recovery reaches. It covers the commit, so
// that the last delivery to be skipped is inside.
const recoveryLead = 2 * time.Second

// EnableAndRecover enables an endpoint and starts the recovery of what it missed, both or neither.
// It returns ErrNotFound unless the endpoint is still switched off as e has it.
func (s *Endpoints) EnableAndRecover(ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int, audit AuditEntry) (*endpoint.Endpoint, error) {
	var enabled *endpoint.Endpoint
	err := revise(ctx, s.db, func(tx *sql.Tx, revision int64) (err error) {
		if enabled, err = liveEndpoint(ctx, tx, e.Tenant, e.ID); err != nil {
			return err
		}
		if enabled.Switch != e.Switch {
			return storage.ErrNotFound
		}
		now := time.Now()
		enabled.Switch = e.Switch.Enabled(now)
		// It would have stopped at its next batch.
		_, err = tx.ExecContext(ctx, `UPDATE recoveries SET status = 'cancelled', finished_at = $1
			WHERE endpoint_id = $2 AND status = 'running'`, now.UnixMilli(), e.ID)
		if err != nil {
			return err
		}
		until := now.Add(recoveryLead).Truncate(time.Millisecond)
		job := &Recovery{
			ID: ids.Recovery.New(until), Tenant: e.Tenant, EndpointID: e.ID, Status: JobRunning, Since: since, Until: until, Rate: rate, Automatic: true,
		}
		return cmp.Or(createRecovery(ctx, tx, job, until), saveEndpoint(ctx, tx, enabled, revision),
			s.db.InsertIn(ctx, tx, insertAudit([]AuditEntry{audit})))
	})
	return enabled, err
}
