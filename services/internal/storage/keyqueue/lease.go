package keyqueue

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// maxLeaseAttempt is where the count of a row's leases stops, so that it fits every engine of the delivery log.
const maxLeaseAttempt = 1000

// Lease is the first row of a key, held by a consumer of a pull endpoint. While it lasts, the row is not due, and so neither is its key.
// The row's Since stays, so a delivery that is never acknowledged expires like one that is never received.
type Lease struct {
	// Row is as Due returned it. It needs no Record.
	Row
	Until time.Time
	// HandedOut is a hookferry.v1.LogEntry with the request that the consumer gets.
	HandedOut []byte
}

// held is the row while the lease lasts.
func (l Lease) held() Row {
	row := l.Row
	row.DueAt, row.Attempt = l.Until, max(row.Attempt, min(row.Attempt+1, maxLeaseAttempt))
	return row
}

// Lease takes the leases, and returns the ids of those deliveries that it got. It leaves out a row that has changed since it was read,
// so no two consumers hold one together.
func (s *Store) Lease(ctx context.Context, endpointID string, leases []Lease) (map[string]bool, error) {
	swaps := make([]swap, len(leases))
	for i, l := range leases {
		swaps[i] = swap{from: l.Row, to: l.held(), handedOut: l.HandedOut}
	}
	return s.swap(ctx, endpointID, swaps)
}

// Release undoes the leases whose deliveries never reached their consumer, unless their rows have changed since.
func (s *Store) Release(ctx context.Context, endpointID string, leases []Lease) error {
	swaps := make([]swap, len(leases))
	for i, l := range leases {
		swaps[i] = swap{from: l.held(), to: l.Row}
	}
	_, err := s.swap(ctx, endpointID, swaps)
	return err
}

// swap is a compare-and-swap of a row's time and attempt.
type swap struct {
	from, to Row
	// handedOut is nil to keep the row's.
	handedOut []byte
}

func (s *Store) swap(ctx context.Context, endpointID string, swaps []swap) (swapped map[string]bool, err error) {
	deliveryIDs := make([]string, len(swaps))
	for i, one := range swaps {
		deliveryIDs[i] = one.from.DeliveryID
	}
	scan := sqldb.ScanFields(func(r *Row) []any {
		return []any{&r.DeliveryID, &r.EndpointID, &r.KeyID, &r.Position, sqldb.Millis(&r.DueAt), &r.Attempt}
	})
	_, err = s.change(ctx, []string{endpointID}, func(t *transaction) error {
		current := map[string]Row{}
		err := eachIn(ctx, t, `SELECT delivery_id, endpoint_id, key_id, position, due_at, attempt FROM queued_deliveries WHERE delivery_id IN`,
			deliveryIDs, ``, scan, func(row Row) { current[row.DeliveryID] = row })
		if err != nil {
			return err
		}
		swaps = slices.DeleteFunc(swaps, func(one swap) bool {
			now, was := current[one.from.DeliveryID], one.from
			return now.EndpointID != endpointID || now.KeyID != was.KeyID || now.Position != was.Position ||
				now.Attempt != was.Attempt || now.DueAt.UnixMilli() != was.DueAt.UnixMilli()
		})
		rows := make([]Row, len(swaps))
		swapped = make(map[string]bool, len(swaps))
		for i, one := range swaps {
			rows[i], swapped[one.to.DeliveryID] = one.to, true
			rows[i].Record = []byte{}
		}
		update := t.writeRows(rows, `(delivery_id) DO UPDATE SET due_at = excluded.due_at, attempt = excluded.attempt,
			handed_out = COALESCE(excluded.handed_out, queued_deliveries.handed_out)`, 0)
		update.Columns = append(update.Columns, sqldb.ColumnOf("handed_out", swaps, func(one swap) []byte { return one.handedOut }))
		return t.db.InsertIn(ctx, t.Tx, update)
	})
	return swapped, err
}

// HandedOut is the latest Lease.HandedOut of a row.
type HandedOut struct {
	DeliveryID string
	Entry      []byte
}

var errNoRoom = errors.New("no room")

// HandedOut finds those of the deliveries that are in the endpoint's queue and have ever been leased. It stops, and says that there may
// be more, once it has read maxBytes.
func (s *Store) HandedOut(ctx context.Context, endpointID string, deliveryIDs []string, maxBytes int) (found []HandedOut, more bool, err error) {
	scan := sqldb.ScanFields(func(h *HandedOut) []any { return []any{&h.DeliveryID, &h.Entry} })
	for chunk := range slices.Chunk(deliveryIDs, sqldb.MaxInList-1) {
		var args sqldb.Arguments
		query := `SELECT delivery_id, handed_out FROM queued_deliveries WHERE delivery_id IN (` + args.BindAll(chunk) + `)
			AND endpoint_id || '' = ` + args.Bind(endpointID) + ` AND handed_out IS NOT NULL`
		err := sqldb.QueryEach(ctx, s.db.Reader, func(rows *sql.Rows) error {
			one, err := scan(rows)
			if found, maxBytes = append(found, one), maxBytes-len(one.Entry); err == nil && maxBytes <= 0 {
				return errNoRoom
			}
			return err
		}, query, args...)
		if errors.Is(err, errNoRoom) {
			return found, true, nil
		} else if err != nil {
			return nil, false, err
		}
	}
	return found, false, nil
}

// WithDueKeys returns those of the endpoints that have a key which is due.
func (s *Store) WithDueKeys(ctx context.Context, endpointIDs []string, now time.Time) (due []string, err error) {
	for chunk := range slices.Chunk(endpointIDs, sqldb.MaxInList-1) {
		var args sqldb.Arguments
		query := `SELECT endpoint_id FROM key_queues q WHERE endpoint_id IN (` + args.BindAll(chunk) + `)
			AND (SELECT min(k.due_at) FROM queued_keys k WHERE k.endpoint_id = q.endpoint_id) <= ` + args.Bind(now.UnixMilli())
		found, err := readAll(ctx, s, sqldb.ScanValue[string], query, args...)
		if err != nil {
			return nil, err
		}
		due = append(due, found...)
	}
	return due, nil
}
