package keyqueue

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Age says how old the contents of a queue are. A time is zero if the queue has nothing of that kind.
type Age struct {
	EndpointID string
	Pulled     bool
	// Since is that of the row which has waited longest, and EndedAt that of the delivery which has been remembered longest.
	Since, EndedAt time.Time
}

// Ages lists up to limit queues, in the order of their endpoints' ids.
func (s *Store) Ages(ctx context.Context, afterID string, limit int) ([]Age, error) {
	scan := sqldb.ScanFields(func(a *Age) []any {
		return []any{&a.EndpointID, &a.Pulled, sqldb.Millis(&a.Since), sqldb.Millis(&a.EndedAt)}
	})
	return readAll(ctx, s, scan, `SELECT endpoint_id, source_partition = $1, `+oldestSince+`,
		(SELECT ended_at FROM ended_deliveries e WHERE e.endpoint_id = q.endpoint_id ORDER BY ended_at LIMIT 1)
		FROM key_queues q WHERE endpoint_id > $2 ORDER BY endpoint_id LIMIT $3`, Pulled, afterID, limit)
}

// Forever is later than any row's times.
var Forever = time.UnixMilli(math.MaxInt64 / 2)

// Oldest returns up to limit of the rows that began to wait before the given time, oldest first.
func (s *Store) Oldest(ctx context.Context, endpointID string, before time.Time, limit int) ([]Entry, error) {
	return readAll(ctx, s, scanEntry, `SELECT `+rowColumns+` FROM queued_deliveries WHERE endpoint_id = $1 AND since < $2 ORDER BY since LIMIT $3`,
		endpointID, before.UnixMilli(), limit)
}

// Stalled is Oldest for the keys that were due before that time, and have not moved since. It returns their first rows.
func (s *Store) Stalled(ctx context.Context, endpointID string, before time.Time, limit int) (entries []Entry, _ error) {
	const maxBytes = 4 << 20
	rows, _, err := s.Due(ctx, Want{EndpointID: endpointID, Now: before, Rows: limit, Bytes: maxBytes, Run: 1, Stretch: true, stalled: true})
	for _, row := range rows {
		if row.Since.Before(before) {
			entries = append(entries, entryOf(row))
		}
	}
	return entries, err
}

// End takes out rows whose deliveries will not be sent, and remembers the ordered ones. Log their end first, so that a crash leaves none
// pending for ever.
func (s *Store) End(ctx context.Context, rows ...Row) error { return s.end(ctx, rows, time.Now()) }

// Expire is End, except that the rows' keys do not count as having moved.
func (s *Store) Expire(ctx context.Context, rows ...Row) error { return s.end(ctx, rows, time.Time{}) }

func (s *Store) end(ctx context.Context, rows []Row, movedAt time.Time) error {
	if len(rows) == 0 {
		return nil
	}
	endpointIDs := make([]string, len(rows))
	for i, row := range rows {
		endpointIDs[i] = row.EndpointID
	}
	_, err := s.change(ctx, endpointIDs, func(t *transaction) error {
		t.movedAt = movedAt
		// Whoever removed a row meanwhile knows how its delivery ended.
		removed, err := t.remove(ctx, rows)
		if err != nil {
			return err
		}
		return t.remember(ctx, slices.DeleteFunc(removed, func(row Row) bool { return !row.InOrder() }))
	})
	return err
}

// Erase deletes all that the endpoints' queues hold, a chunk at a time.
func (s *Store) Erase(ctx context.Context, endpoints []*endpoint.Endpoint) error {
	scan := sqldb.ScanFields(func(r *Row) []any { return []any{&r.DeliveryID, &r.EndpointID} })
	for _, e := range endpoints {
		for more := true; more; {
			rows, err := readAll(ctx, s, scan,
				`SELECT delivery_id, endpoint_id FROM queued_deliveries WHERE endpoint_id = $1 ORDER BY since LIMIT $2`, e.ID, sqldb.ChunkRows)
			if err != nil {
				return err
			}
			if _, err := s.Apply(ctx, Changes{Remove: rows}); err != nil {
				return err
			}
			forgotten, err := s.Forget(ctx, e.ID, Forever)
			if err != nil {
				return err
			}
			more = len(rows) == sqldb.ChunkRows || forgotten == sqldb.ChunkRows
		}
	}
	return nil
}

// Alone runs work, unless another process is in Alone. An SQLite database has only one process.
func (s *Store) Alone(ctx context.Context, work func(context.Context) error) error {
	if !s.db.IsPostgres() {
		return work(ctx)
	}
	_, err := s.db.WithLock(ctx, sqldb.KeyQueueLock, work)
	return err
}
