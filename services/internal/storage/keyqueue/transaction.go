package keyqueue

import (
	"context"
	"database/sql"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Applied is what one change did to one queue.
type Applied struct {
	// Queue is the state after the change, and Before is the revision before it.
	Queue
	Before int64
	// Emptied are the keys whose last row is gone.
	Emptied []string
}

// transaction changes some queues, while it holds their locks. It counts what happens to their rows, and finish then brings the
// keys and the queues up to date.
type transaction struct {
	*sql.Tx
	db     *sqldb.DB
	queues map[string]*Applied
	keys   map[string]*keyChange
	// movedAt is noted in the keys that lose a row or have one rescheduled, unless they have a later time.
	movedAt time.Time
}

type keyChange struct {
	// first is the first row that the change touched. It is the head of a key that is new.
	first Row
	added int64
	// headMoved says that a row was removed or rescheduled.
	headMoved bool
}

// change runs work on the endpoints' queues, and returns what it did by endpoint id.
func (s *Store) change(ctx context.Context, endpointIDs []string, work func(*transaction) error) (map[string]*Applied, error) {
	t := &transaction{db: s.db, queues: map[string]*Applied{}, keys: map[string]*keyChange{}, movedAt: time.Now()}
	err := s.inTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		t.Tx = tx
		if err := t.lock(ctx, slices.Compact(slices.Sorted(slices.Values(endpointIDs)))); err != nil {
			return err
		}
		if err := work(t); err != nil {
			return err
		}
		if err := t.finishKeys(ctx); err != nil {
			return err
		}
		return t.finishQueues(ctx)
	})
	return t.queues, err
}

// lock creates the queues that are missing. The ids are sorted, so that two transactions cannot deadlock.
func (t *transaction) lock(ctx context.Context, endpointIDs []string) error {
	empty := make([]Queue, len(endpointIDs))
	for i, id := range endpointIDs {
		empty[i] = Queue{EndpointID: id, Partition: Pulled}
	}
	if err := t.db.InsertIn(ctx, t.Tx, writeQueues(empty, `size = key_queues.size`)); err != nil {
		return err
	}
	return eachIn(ctx, t, `SELECT `+queueColumns+` FROM key_queues WHERE endpoint_id IN`, endpointIDs, ``, scanQueue, func(q Queue) {
		t.queues[q.EndpointID] = &Applied{Queue: q, Before: q.Revision}
	})
}

func writeQueues(queues []Queue, onConflict string) sqldb.Insertion {
	return sqldb.Insertion{Table: "key_queues", OnConflict: "(endpoint_id) DO UPDATE SET " + onConflict, Columns: []sqldb.Column{
		sqldb.ColumnOf("endpoint_id", queues, func(q Queue) string { return q.EndpointID }),
		sqldb.ColumnOf("source_partition", queues, func(q Queue) int32 { return q.Partition }),
		sqldb.ColumnOf("size", queues, func(q Queue) int64 { return q.Size }),
		sqldb.ColumnOf("ended", queues, func(q Queue) int64 { return q.Ended }),
		sqldb.ColumnOf("next_position", queues, func(q Queue) int64 { return q.nextPosition }),
		sqldb.ColumnOf("revision", queues, func(q Queue) int64 { return q.Revision }),
	}}
}

// count notes that a row was added (1), removed (-1) or rescheduled (0).
func (t *transaction) count(row Row, added int64) {
	key := t.keys[row.KeyID]
	if key == nil {
		key = &keyChange{first: row}
		t.keys[row.KeyID] = key
	}
	if added > 0 && key.added > 0 && row.Position < key.first.Position {
		key.first = row
	}
	key.added, key.headMoved = key.added+added, key.headMoved || added <= 0
	t.queues[row.EndpointID].Size += added
}

func (t *transaction) finishKeys(ctx context.Context) error {
	var resized []*keyChange
	var moved []string
	for id, key := range t.keys {
		if key.added != 0 {
			resized = append(resized, key)
		}
		if key.headMoved {
			moved = append(moved, id)
		}
	}
	err := t.db.InsertIn(ctx, t.Tx, sqldb.Insertion{Table: "queued_keys", Columns: []sqldb.Column{
		sqldb.ColumnOf("key_id", resized, func(k *keyChange) string { return k.first.KeyID }),
		sqldb.ColumnOf("endpoint_id", resized, func(k *keyChange) string { return k.first.EndpointID }),
		sqldb.ColumnOf("size", resized, func(k *keyChange) int64 { return k.added }),
		sqldb.ColumnOf("due_at", resized, func(k *keyChange) int64 { return k.first.DueAt.UnixMilli() }),
		sqldb.ColumnOf("position", resized, func(k *keyChange) int64 { return k.first.Position }),
		sqldb.ColumnOf("attempt", resized, func(k *keyChange) int32 { return k.first.Attempt }),
		sqldb.ColumnOf("moved_at", resized, func(k *keyChange) int64 { return k.first.Since.UnixMilli() }),
	}, OnConflict: "(key_id) DO UPDATE SET size = queued_keys.size + excluded.size"})
	if err != nil {
		return err
	}
	remaining := map[string]bool{}
	err = eachIn(ctx, t, `UPDATE queued_keys SET (due_at, position, attempt) = (SELECT d.due_at, d.position, d.attempt FROM queued_deliveries d
		WHERE d.key_id = queued_keys.key_id ORDER BY d.position LIMIT 1), moved_at = CASE WHEN moved_at < $1 THEN $1 ELSE moved_at END
		WHERE size > 0 AND key_id IN`, moved, `RETURNING key_id`, sqldb.ScanValue[string], func(id string) { remaining[id] = true }, t.movedAt.UnixMilli())
	if err != nil {
		return err
	}
	emptied := slices.DeleteFunc(moved, func(id string) bool { return remaining[id] })
	for _, id := range emptied {
		queue := t.queues[t.keys[id].first.EndpointID]
		queue.Emptied = append(queue.Emptied, id)
	}
	return t.deleteIn(ctx, `queued_keys WHERE key_id IN`, emptied)
}

func (t *transaction) finishQueues(ctx context.Context) error {
	var kept []Queue
	var emptied []string
	for _, id := range slices.Sorted(maps.Keys(t.queues)) {
		if q := &t.queues[id].Queue; q.Size+q.Ended > 0 {
			q.Revision = 1 + rand.Int64N(math.MaxInt64)
			kept = append(kept, *q)
		} else {
			q.Revision, emptied = 0, append(emptied, id)
		}
	}
	err := t.db.InsertIn(ctx, t.Tx, writeQueues(kept, `source_partition = excluded.source_partition, size = excluded.size,
		ended = excluded.ended, next_position = excluded.next_position, revision = excluded.revision`))
	if err != nil {
		return err
	}
	return t.deleteIn(ctx, `key_queues WHERE endpoint_id IN`, emptied)
}

func (t *transaction) deleteIn(ctx context.Context, tableAndCondition string, values []string) error {
	return eachIn(ctx, t, `DELETE FROM `+tableAndCondition, values, ``, sqldb.ScanValue[string], func(string) {})
}

// eachIn runs a query that has a list of values between its two parts, and visits the rows. first has its other arguments.
func eachIn[T any](ctx context.Context, db sqldb.Querier, before string, values []string, after string, scan func(*sql.Rows) (T, error), visit func(T), first ...any) error {
	for chunk := range slices.Chunk(values, sqldb.MaxInList) {
		args := sqldb.Arguments(slices.Clone(first))
		query := before + ` (` + args.BindAll(chunk) + `) ` + after
		found, err := sqldb.QueryAll(ctx, db, scan, query, args...)
		if err != nil {
			return err
		}
		for _, one := range found {
			visit(one)
		}
	}
	return nil
}
