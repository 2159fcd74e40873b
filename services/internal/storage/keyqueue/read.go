package keyqueue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Want says which of a queue's rows to read.
type Want struct {
	EndpointID string
	Now        time.Time
	// Rows and Bytes limit the whole read. The last row may exceed Bytes.
	Rows, Bytes int
	// Run limits the rows of one key. If Stretch is set, a few keys may share out all of Rows.
	Run     int
	Stretch bool
	// Skip has the keys that the reader is already working on.
	Skip map[string]bool
	// stalled leaves out the keys that have moved since Now.
	stalled bool
}

// Due returns the first rows of the keys that are due, oldest first. next is when the first other key is due, or zero if there is none.
func (s *Store) Due(ctx context.Context, want Want) (rows []Row, next time.Time, err error) {
	err = s.read(ctx, func(db sqldb.Querier) error {
		rows, next, err = due(ctx, db, want)
		return err
	})
	return rows, next, err
}

type queuedKey struct {
	id    string
	size  int
	dueAt time.Time
}

func due(ctx context.Context, db sqldb.Querier, want Want) (rows []Row, next time.Time, err error) {
	scan := sqldb.ScanFields(func(k *queuedKey) []any { return []any{&k.id, &k.size, sqldb.Millis(&k.dueAt)} })
	var args sqldb.Arguments
	query := `SELECT key_id, size, due_at FROM queued_keys WHERE endpoint_id = ` + args.Bind(want.EndpointID)
	if want.stalled {
		now := args.Bind(want.Now.UnixMilli())
		query += ` AND due_at < ` + now + ` AND moved_at < ` + now
	}
	query += ` ORDER BY due_at, position LIMIT ` + args.Bind(len(want.Skip)+want.Rows+1)
	keys, err := sqldb.QueryAll(ctx, db, scan, query, args...)
	if err != nil {
		return nil, next, err
	}
	keys = slices.DeleteFunc(keys, func(k queuedKey) bool { return want.Skip[k.id] })
	if later := slices.IndexFunc(keys, func(k queuedKey) bool { return k.dueAt.After(want.Now) }); later >= 0 {
		keys, next = keys[:later], keys[later].dueAt
	}
	run := want.Run
	if want.Stretch && len(keys) > 0 {
		run = max(run, want.Rows/len(keys))
	}
	r := &runReader{db: db, now: want.Now, room: want.Bytes, left: map[string]int{}}
	for left := want.Rows; len(keys) > 0 && left > 0 && err == nil; keys = keys[1:] {
		take := min(keys[0].size, run, left)
		left, err = left-take, r.take(ctx, keys[0], take)
	}
	if err = cmp.Or(err, r.flush(ctx)); len(keys) > 0 || r.room <= 0 {
		next = want.Now
	}
	slices.SortFunc(r.rows, func(a, b Row) int { return cmp.Compare(a.Position, b.Position) })
	return r.rows, next, err
}

// runReader reads the first rows of keys until it has no room left. Keys that are read whole share a query.
type runReader struct {
	db   sqldb.Querier
	now  time.Time
	room int
	// left is how many more rows to take of each key. A key that is read whole may have grown since its size was read.
	left  map[string]int
	whole []string
	rows  []Row
}

var errNoRoom = errors.New("no room")

func (r *runReader) take(ctx context.Context, key queuedKey, rows int) error {
	if r.left[key.id] = rows; rows < key.size {
		return r.read(ctx, `key_id = $1 ORDER BY position LIMIT $2`, key.id, rows)
	}
	if r.whole = append(r.whole, key.id); len(r.whole) == sqldb.MaxInList {
		return r.flush(ctx)
	}
	return nil
}

func (r *runReader) flush(ctx context.Context) error {
	if len(r.whole) == 0 {
		return nil
	}
	var args sqldb.Arguments
	condition := `key_id IN (` + args.BindAll(r.whole) + `) ORDER BY key_id, position`
	r.whole = nil
	return r.read(ctx, condition, args...)
}

// read ends a key's run at its first row that is not due.
func (r *runReader) read(ctx context.Context, condition string, args ...any) error {
	if r.room <= 0 {
		return nil
	}
	err := sqldb.QueryEach(ctx, r.db, func(rows *sql.Rows) error {
		row, err := scanRow(rows)
		if err != nil || r.left[row.KeyID] == 0 || row.DueAt.After(r.now) {
			r.left[row.KeyID] = 0
			return err
		}
		r.left[row.KeyID]--
		if r.rows, r.room = append(r.rows, row), r.room-len(row.Record); r.room <= 0 {
			return errNoRoom
		}
		return nil
	}, `SELECT `+rowColumns+` FROM queued_deliveries WHERE `+condition, args...)
	if errors.Is(err, errNoRoom) {
		return nil
	}
	return err
}

// ReadBySenders lists the queues of ordered endpoints that are not pull endpoints.
func (s *Store) ReadBySenders(ctx context.Context) ([]Queue, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanQueue, `SELECT `+queueColumns+` FROM key_queues WHERE source_partition <> $1`, Pulled)
}

// Occupied lists the ids of a queue's keys, and of the deliveries that it remembers as ended. It stops after limit.
func (s *Store) Occupied(ctx context.Context, endpointID string, limit int) ([]string, error) {
	return readAll(ctx, s, sqldb.ScanValue[string], `SELECT key_id FROM queued_keys WHERE endpoint_id = $1
		UNION ALL SELECT delivery_id FROM ended_deliveries WHERE endpoint_id = $1 LIMIT $2`, endpointID, limit)
}
