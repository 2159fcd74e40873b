package keyqueue

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Separate gives a key of its own to some of the rows that wait behind a retry, for an endpoint that no longer wants an order. It
// returns false if there were none.
func (s *Store) Separate(ctx context.Context, endpointID string, now time.Time) (separated bool, err error) {
	keyIDs, err := readAll(ctx, s, sqldb.ScanValue[string],
		`SELECT key_id FROM queued_keys WHERE endpoint_id = $1 AND due_at > $2 AND size > 1 LIMIT $3`, endpointID, now.UnixMilli(), sqldb.MaxInList)
	if err != nil || len(keyIDs) == 0 {
		return false, err
	}
	scan := sqldb.ScanFields(func(r *Row) []any { return []any{&r.DeliveryID, &r.Position, sqldb.Millis(&r.DueAt)} })
	_, err = s.change(ctx, []string{endpointID}, func(t *transaction) error {
		for left := sqldb.ChunkRows; left > 0 && len(keyIDs) > 0; keyIDs = keyIDs[1:] {
			rows, err := sqldb.QueryAll(ctx, t, scan, `UPDATE queued_deliveries SET key_id = delivery_id WHERE delivery_id IN
				(SELECT delivery_id FROM queued_deliveries WHERE key_id = $1 ORDER BY position LIMIT $2 OFFSET 1)
				RETURNING delivery_id, position, due_at`, keyIDs[0], left)
			if err != nil {
				return err
			}
			for _, row := range rows {
				row.EndpointID, row.KeyID = endpointID, keyIDs[0]
				t.count(row, -1)
				row.KeyID = row.DeliveryID
				t.count(row, 1)
			}
			left -= len(rows)
		}
		return nil
	})
	return true, err
}
