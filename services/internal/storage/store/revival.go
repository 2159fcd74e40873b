package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// revivalLead is how far beyond the switch a recovery reaches. It covers the commit, so
// that the last delivery to be skipped is inside.
const revivalLead = 2 * time.Second

// Revive enables an endpoint and starts the recovery of what it missed, both or neither.
// It returns ErrNotFound unless the endpoint is still switched off as e has it.
func (s *Store) Revive(ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int, audit AuditEntry) (*endpoint.Endpoint, error) {
	var revived *endpoint.Endpoint
	err := s.revise(ctx, func(tx *sql.Tx, revision int64) (err error) {
		if revived, err = liveEndpoint(ctx, tx, e.Tenant, e.ID); err != nil {
			return err
		}
		if revived.Switch != e.Switch {
			return ErrNotFound
		}
		now := time.Now()
		revived.Switch = e.Switch.Enabled(now)
		// It would have stopped at its next batch.
		_, err = tx.ExecContext(ctx, `UPDATE recoveries SET status = 'cancelled', finished_at = $1
			WHERE endpoint_id = $2 AND status = 'running'`, now.UnixMilli(), e.ID)
		if err != nil {
			return err
		}
		until := now.Add(revivalLead).Truncate(time.Millisecond)
		job := &Recovery{
			ID: ids.Recovery.New(until), Tenant: e.Tenant, EndpointID: e.ID, Status: JobRunning, Since: since, Until: until, Rate: rate, Revival: true,
		}
		return cmp.Or(createRecovery(ctx, tx, job, until), saveEndpoint(ctx, tx, revived, revision),
			s.insertWithin(ctx, tx, insertAudit([]AuditEntry{audit})))
	})
	return revived, err
}
