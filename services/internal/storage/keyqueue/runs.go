package keyqueue

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// runReader reads the first rows of keys, within a limit in bytes that goes to the keys which were taken first. A large record is
// read only once it is known to fit, because a query sends all its rows whether or not they are scanned.
type runReader struct {
	db  sqldb.Querier
	now time.Time
	// small is the size up to which a record comes with its row.
	limit, small int
	// bytes is the size of all runs so far.
	bytes int
	keys  []string
	runs  map[string]*keyRun
	// whole are the keys to be read whole, which share a query.
	whole []string
}

type keyRun struct {
	rows []sizedRow
	// left is how many more rows to take. A key that is read whole may have grown since its size was read.
	left int
}

// sizedRow has no Record if that is large.
type sizedRow struct {
	Row
	size int
}

var scanSizedRow = sqldb.ScanFields(func(r *sizedRow) []any { return append(r.fields(), &r.size) })

func newRunReader(db sqldb.Querier, want Want) *runReader {
	return &runReader{db: db, now: want.Now, limit: want.Bytes, small: want.Bytes / max(want.Rows, 1), runs: map[string]*keyRun{}}
}

func (r *runReader) take(ctx context.Context, key queuedKey, rows int) error {
	if r.keys, r.runs[key.id] = append(r.keys, key.id), (&keyRun{left: rows}); rows < key.size {
		return r.read(ctx, `key_id = $2 ORDER BY position LIMIT $3`, r.small, key.id, rows)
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
	args := sqldb.Arguments{r.small}
	condition := `key_id IN (` + args.BindAll(r.whole) + `) ORDER BY key_id, position`
	r.whole = nil
	return r.read(ctx, condition, args...)
}

// read ends a key's run at its first row that is not due. The first argument is r.small.
func (r *runReader) read(ctx context.Context, condition string, args ...any) error {
	return sqldb.QueryEach(ctx, r.db, func(rows *sql.Rows) error {
		row, err := scanSizedRow(rows)
		if err != nil {
			return err
		}
		if run := r.runs[row.KeyID]; run.left > 0 && !row.DueAt.After(r.now) {
			run.rows, run.left, r.bytes = append(run.rows, row), run.left-1, r.bytes+row.size
		} else {
			run.left = 0
		}
		return nil
	}, `SELECT `+placeColumns+`, CASE WHEN length(record) <= $1 THEN record END, length(record) FROM queued_deliveries WHERE `+condition, args...)
}

// finish returns the rows that fit, with their records. cut says that more may be due.
func (r *runReader) finish(ctx context.Context) (rows []Row, cut bool, err error) {
	if err := r.flush(ctx); err != nil {
		return nil, false, err
	}
	var large []string
	room := r.limit
	for _, key := range r.keys {
		for _, row := range r.runs[key].rows {
			if room <= 0 {
				break
			}
			if rows, room = append(rows, row.Row), room-row.size; row.size > r.small {
				large = append(large, row.DeliveryID)
			}
		}
	}
	found, err := r.addRecords(ctx, rows, large)
	return found, room <= 0 || len(found) < len(rows), err
}

// addRecords leaves out a row that has gone meanwhile.
func (r *runReader) addRecords(ctx context.Context, rows []Row, deliveryIDs []string) ([]Row, error) {
	records := make(map[string][]byte, len(deliveryIDs))
	for _, id := range deliveryIDs {
		records[id] = nil
	}
	err := eachIn(ctx, r.db, `SELECT delivery_id, record FROM queued_deliveries WHERE delivery_id IN`, deliveryIDs, ``,
		sqldb.ScanFields(func(row *Row) []any { return []any{&row.DeliveryID, &row.Record} }), func(row Row) { records[row.DeliveryID] = row.Record })
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		record, isLarge := records[row.DeliveryID]
		return isLarge && record == nil
	})
	for i, row := range rows {
		if record, isLarge := records[row.DeliveryID]; isLarge {
			rows[i].Record = record
		}
	}
	return rows, err
}
