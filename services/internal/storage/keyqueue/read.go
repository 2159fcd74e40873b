package keyqueue

import (
	"cmp"
	"context"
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
	// NoRetries leaves out the keys whose first row has had an attempt.
	NoRetries bool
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
	if want.NoRetries {
		query += ` AND attempt = 1`
	}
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
	r := newRunReader(db, want)
	for left := want.Rows; len(keys) > 0 && left > 0 && r.bytes < want.Bytes && err == nil; keys = keys[1:] {
		take := min(keys[0].size, run, left)
		left, err = left-take, r.take(ctx, keys[0], take)
	}
	if err != nil {
		return nil, next, err
	}
	rows, cut, err := r.finish(ctx)
	if len(keys) > 0 || cut {
		next = want.Now
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.Position, b.Position) })
	return rows, next, err
}

// ReadBySenders lists the queues of ordered endpoints that are not pull endpoints.
func (s *Store) ReadBySenders(ctx context.Context) ([]Queue, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanQueue, `SELECT `+queueColumns+` FROM key_queues WHERE source_partition <> $1`, Pulled)
}

// Occupied lists, by endpoint, the ids of some queues' keys, and of the deliveries that they remember as ended. It stops after limit ids
// in all, and then whole is false.
func (s *Store) Occupied(ctx context.Context, endpointIDs []string, limit int) (ids map[string][]string, whole bool, err error) {
	type occupant struct{ endpointID, id string }
	var args sqldb.Arguments
	among := ` WHERE endpoint_id IN (` + args.BindAll(endpointIDs) + `)`
	query := `SELECT endpoint_id, key_id FROM queued_keys` + among + ` UNION ALL SELECT endpoint_id, delivery_id FROM ended_deliveries` + among +
		` LIMIT ` + args.Bind(limit)
	found, err := readAll(ctx, s, sqldb.ScanFields(func(o *occupant) []any { return []any{&o.endpointID, &o.id} }), query, args...)
	if err != nil {
		return nil, false, err
	}
	ids = map[string][]string{}
	for _, o := range found {
		ids[o.endpointID] = append(ids[o.endpointID], o.id)
	}
	return ids, len(found) < limit, nil
}
