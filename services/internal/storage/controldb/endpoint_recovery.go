package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// recoveryMargin extends an automatic recovery past the moment of enabling. Senders go on skipping deliveries until the transaction
// commits, and the recovery must include those.
const recoveryMargin = 2 * time.Second

// EnableAndRecover enables an endpoint and starts the recovery of what it missed, in one transaction. It returns ErrNotFound if the
// endpoint's DisabledState has changed since e was read.
//
// An ordered endpoint gets no recovery. Its deliveries have waited, and a replay of one that failed could follow its successors.
func (s *Endpoints) EnableAndRecover(
	ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int, audit AuditEntry,
) (*endpoint.Endpoint, error) {
	var enabled *endpoint.Endpoint
	err := withNextRevision(ctx, s.db, func(tx *sql.Tx, revision int64) (err error) {
		if enabled, err = liveEndpoint(ctx, tx, e.Tenant, e.ID); err != nil {
			return err
		}
		if enabled.DisabledState != e.DisabledState {
			return storage.ErrNotFound
		}
		now := time.Now()
		enabled.DisabledState = e.DisabledState.Reenable(now)
		if err := cmp.Or(saveEndpoint(ctx, tx, enabled, revision), s.db.InsertIn(ctx, tx, insertAudit(audit))); err != nil || enabled.Ordered {
			return err
		}
		// Cancel any running recovery. With the endpoint disabled, it would have stopped at its next batch anyway.
		err = sqldb.Exec(ctx, tx, `UPDATE recoveries SET status = 'cancelled', finished_at = $1
			WHERE endpoint_id = $2 AND status = 'running'`, now.UnixMilli(), e.ID)
		if err != nil {
			return err
		}
		until := now.Add(recoveryMargin).Truncate(time.Millisecond)
		job := &Recovery{
			ID: ids.Recovery.New(until), Tenant: e.Tenant, EndpointID: e.ID, Status: JobRunning, Since: since, Until: until, Rate: rate, Automatic: true,
		}
		return createRecovery(ctx, tx, job, until)
	})
	return enabled, err
}
