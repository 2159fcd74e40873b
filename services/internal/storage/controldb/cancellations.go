package controldb

import (
	"context"
	"database/sql"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Cancellations stores the cancellations that repairs have made.
type Cancellations struct{ db *sqldb.DB }

// Add stores a repair's cancellation, once. It takes a revision, so that senders' endpoint caches load it.
func (s *Cancellations) Add(ctx context.Context, repairID string, c delivery.Cancellation) error {
	return withNextRevision(ctx, s.db, func(tx *sql.Tx, _ int64) error {
		return sqldb.Exec(ctx, tx, `INSERT INTO cancellations (repair_id, tenant, event_type, since_at, until_at)
			VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, repairID, c.Tenant, c.EventType, storage.ToMillis(c.Since), storage.ToMillis(c.Until))
	})
}

// All reads every cancellation. They never expire, because a retry may wait for months.
func (s *Cancellations) All(ctx context.Context) (delivery.Cancellations, error) {
	scan := func(rows *sql.Rows) (c delivery.Cancellation, err error) {
		var repairID string
		err = rows.Scan(&repairID, &c.Tenant, &c.EventType, sqldb.Millis(&c.Since), sqldb.Millis(&c.Until))
		c.MadeAt, _ = ids.Repair.Time(repairID)
		return c, err
	}
	all, err := sqldb.QueryAll(ctx, s.db.Reader, scan, `SELECT repair_id, tenant, event_type, since_at, until_at FROM cancellations`)
	return delivery.NewCancellations(all), err
}
