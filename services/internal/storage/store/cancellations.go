package store

import (
	"context"
	"database/sql"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// AddCancellation stores a repair's cancellation once. Senders learn of it as they do of a changed endpoint.
func (s *Store) AddCancellation(ctx context.Context, repairID string, c delivery.Cancellation) error {
	return s.revise(ctx, func(tx *sql.Tx, _ int64) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO cancellations (repair_id, tenant, event_type, since_at, until_at)
			VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, repairID, c.Tenant, c.EventType, toMillis(c.Since), toMillis(c.Until))
		return err
	})
}

// Cancellations reads them all. They are kept for ever, because a retry may wait for months.
func (s *Store) Cancellations(ctx context.Context) (delivery.Cancellations, error) {
	scan := func(rows *sql.Rows) (c delivery.Cancellation, err error) {
		var repairID string
		err = rows.Scan(&repairID, &c.Tenant, &c.EventType, millis{&c.Since}, millis{&c.Until})
		c.MadeAt, _ = ids.Repair.Time(repairID)
		return c, err
	}
	all, err := queryAll(ctx, s.reader, scan, `SELECT repair_id, tenant, event_type, since_at, until_at FROM cancellations`)
	return delivery.NewCancellations(all), err
}
