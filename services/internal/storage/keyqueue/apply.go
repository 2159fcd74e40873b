package keyqueue

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Changes are applied together, in the order of their fields. Repeating them is harmless.
type Changes struct {
	// Add appends rows to their keys, in order. It leaves out a delivery that is in the queue, or is remembered as ended.
	Add []Row
	// Partitions says who reads queues from now on, by endpoint id.
	Partitions map[string]int32
	// Reschedule gives rows their times and attempt. It never lowers an attempt, and needs no Record.
	Reschedule []Row
	// Remove deletes rows, given their delivery and endpoint.
	Remove []Row
	// End is Remove for ordered deliveries that did not arrive. They are remembered even if they had no row, until Forget.
	End []Row
}

// Apply makes the changes in one transaction, and returns what they did by endpoint id.
func (s *Store) Apply(ctx context.Context, changes Changes) (map[string]*Applied, error) {
	endpointIDs := slices.Collect(maps.Keys(changes.Partitions))
	for _, rows := range [][]Row{changes.Add, changes.Reschedule, changes.Remove, changes.End} {
		for _, row := range rows {
			endpointIDs = append(endpointIDs, row.EndpointID)
		}
	}
	return s.change(ctx, endpointIDs, func(t *transaction) error {
		for id, queue := range t.queues {
			if partition, given := changes.Partitions[id]; given {
				queue.Partition = partition
			}
		}
		if err := t.add(ctx, changes.Add); err != nil {
			return err
		}
		if err := t.reschedule(ctx, changes.Reschedule); err != nil {
			return err
		}
		if _, err := t.remove(ctx, slices.Concat(changes.Remove, changes.End)); err != nil {
			return err
		}
		return t.remember(ctx, changes.End)
	})
}

func (t *transaction) add(ctx context.Context, rows []Row) error {
	var mayHaveEnded []string
	for _, row := range rows {
		if t.queues[row.EndpointID].Ended > 0 {
			mayHaveEnded = append(mayHaveEnded, row.DeliveryID)
		}
	}
	leftOut := map[string]bool{}
	err := eachIn(ctx, t, `SELECT delivery_id FROM ended_deliveries WHERE delivery_id IN`, mayHaveEnded, ``, sqldb.ScanValue[string],
		func(id string) { leftOut[id] = true })
	if err != nil {
		return err
	}
	placed := make([]Row, 0, len(rows))
	for _, row := range rows {
		if queue := t.queues[row.EndpointID]; !leftOut[row.DeliveryID] {
			row.Position, leftOut[row.DeliveryID] = queue.nextPosition, true
			queue.nextPosition++
			placed = append(placed, row)
		}
	}
	return t.db.InsertIn(ctx, t.Tx, t.writeRows(placed, "DO NOTHING", 1))
}

func (t *transaction) reschedule(ctx context.Context, rows []Row) error {
	rows = sqldb.OnePerKey(slices.Clone(rows), byDelivery, func(a, b Row) int { return int(b.Attempt - a.Attempt) })
	for i := range rows {
		rows[i].Record = []byte{}
	}
	update := t.writeRows(rows, `(delivery_id) DO UPDATE SET since = excluded.since, due_at = excluded.due_at,
		attempt = excluded.attempt, extra_attempts = excluded.extra_attempts`, 0)
	update.Where = `EXISTS (SELECT 1 FROM queued_deliveries d
		WHERE d.delivery_id = given.delivery_id AND d.key_id = given.key_id AND d.attempt <= given.attempt)`
	return t.db.InsertIn(ctx, t.Tx, update)
}

// writeRows counts each row that it writes as added.
func (t *transaction) writeRows(rows []Row, onConflict string, added int64) sqldb.Insertion {
	return sqldb.Insertion{Table: "queued_deliveries", OnConflict: onConflict, Columns: []sqldb.Column{
		sqldb.ColumnOf("delivery_id", rows, func(r Row) string { return r.DeliveryID }),
		sqldb.ColumnOf("endpoint_id", rows, func(r Row) string { return r.EndpointID }),
		sqldb.ColumnOf("key_id", rows, func(r Row) string { return r.KeyID }),
		sqldb.ColumnOf("position", rows, func(r Row) int64 { return r.Position }),
		sqldb.ColumnOf("since", rows, func(r Row) int64 { return r.Since.UnixMilli() }),
		sqldb.ColumnOf("due_at", rows, func(r Row) int64 { return r.DueAt.UnixMilli() }),
		sqldb.ColumnOf("attempt", rows, func(r Row) int32 { return r.Attempt }),
		sqldb.ColumnOf("extra_attempts", rows, func(r Row) int32 { return r.ExtraAttempts }),
		sqldb.ColumnOf("record", rows, func(r Row) []byte { return r.Record }),
	}, OnNew: onNew(rows, func(row Row) { t.count(row, added) })}
}

// remove returns the rows that existed, with only their ids. It never touches a queue that is not locked.
func (t *transaction) remove(ctx context.Context, rows []Row) (removed []Row, err error) {
	scan := sqldb.ScanFields(func(r *Row) []any { return []any{&r.DeliveryID, &r.EndpointID, &r.KeyID} })
	// Joining the ids pairs each delivery with its endpoint, and leaves the planner only the primary key.
	for chunk := range slices.Chunk(rows, sqldb.MaxInList/2) {
		var args sqldb.Arguments
		deliveryIDs, pairs := make([]string, len(chunk)), make([]string, len(chunk))
		for i, row := range chunk {
			deliveryIDs[i], pairs[i] = row.DeliveryID, row.DeliveryID+row.EndpointID
		}
		statement := `DELETE FROM queued_deliveries WHERE delivery_id IN (` + args.BindAll(deliveryIDs) + `)
			AND delivery_id || endpoint_id IN (` + args.BindAll(pairs) + `) RETURNING delivery_id, endpoint_id, key_id`
		deleted, err := sqldb.QueryAll(ctx, t, scan, statement, args...)
		if err != nil {
			return nil, err
		}
		removed = append(removed, deleted...)
	}
	for _, row := range removed {
		t.count(row, -1)
	}
	return removed, nil
}

func (t *transaction) remember(ctx context.Context, rows []Row) error {
	rows, now := sqldb.OnePerKey(slices.Clone(rows), byDelivery, nil), time.Now().UnixMilli()
	return t.db.InsertIn(ctx, t.Tx, sqldb.Insertion{Table: "ended_deliveries", OnConflict: "DO NOTHING", Columns: []sqldb.Column{
		sqldb.ColumnOf("delivery_id", rows, func(r Row) string { return r.DeliveryID }),
		sqldb.ColumnOf("endpoint_id", rows, func(r Row) string { return r.EndpointID }),
		sqldb.ColumnOf("ended_at", rows, func(Row) int64 { return now }),
	}, OnNew: onNew(rows, func(row Row) { t.queues[row.EndpointID].Ended++ })})
}

// Forget stops remembering up to sqldb.ChunkRows deliveries that ended before the given time, and returns how many.
func (s *Store) Forget(ctx context.Context, endpointID string, before time.Time) (forgotten int64, err error) {
	_, err = s.change(ctx, []string{endpointID}, func(t *transaction) error {
		forgotten, err = sqldb.ChangedRows(t.ExecContext(ctx, `DELETE FROM ended_deliveries WHERE delivery_id IN
			(SELECT delivery_id FROM ended_deliveries WHERE endpoint_id = $1 AND ended_at < $2 LIMIT $3)`, endpointID, before.UnixMilli(), sqldb.ChunkRows))
		t.queues[endpointID].Ended -= forgotten
		return err
	})
	return forgotten, err
}

func onNew(rows []Row, written func(Row)) *sqldb.NewRows {
	return &sqldb.NewRows{KeySQL: "delivery_id", Key: func(i int) string { return rows[i].DeliveryID }, Inserted: func(i int) { written(rows[i]) }}
}

func byDelivery(a, b Row) int { return strings.Compare(a.DeliveryID, b.DeliveryID) }
