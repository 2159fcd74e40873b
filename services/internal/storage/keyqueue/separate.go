package keyqueue

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// LongKeys lists up to limit of the keys that have more than one row. It may read all of the endpoint's keys.
func (s *Store) LongKeys(ctx context.Context, endpointID string, limit int) ([]string, error) {
	return readAll(ctx, s, sqldb.ScanValue[string], `SELECT key_id FROM queued_keys WHERE endpoint_id = $1 AND size > 1 LIMIT $2`, endpointID, limit)
}

// OrderedKeys lists the keys of those rows that others may wait behind.
func OrderedKeys(rows []Row) (keyIDs []string) {
	for _, row := range rows {
		if row.InOrder() {
			keyIDs = append(keyIDs, row.KeyID)
		}
	}
	return keyIDs
}

// Separate gives a key of its own to each of up to sqldb.ChunkRows rows that wait behind the first of their key, for an endpoint that no
// longer wants an order.
func (s *Store) Separate(ctx context.Context, endpointID string, keyIDs []string) error {
	if len(keyIDs) == 0 {
		return nil
	}
	scan := sqldb.ScanFields(func(r *Row) []any {
		return []any{&r.DeliveryID, &r.Position, sqldb.Millis(&r.Since), sqldb.Millis(&r.DueAt), &r.Attempt}
	})
	_, err := s.change(ctx, []string{endpointID}, func(t *transaction) error {
		for left := sqldb.ChunkRows; left > 0 && len(keyIDs) > 0; keyIDs = keyIDs[1:] {
			rows, err := sqldb.QueryAll(ctx, t, scan, `UPDATE queued_deliveries SET key_id = delivery_id WHERE delivery_id IN
				(SELECT delivery_id FROM queued_deliveries WHERE key_id = $1 ORDER BY position LIMIT $2 OFFSET 1)
				RETURNING delivery_id, position, since, due_at, attempt`, keyIDs[0], left)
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
	return err
}
