package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// boundValues is the most that one IN list gets. SQLite's driver binds in quadratic time.
const boundValues = 200

// ParkedReadBytes bounds one read, because small rows may be followed by hundreds of large ones.
const ParkedReadBytes = 8 << 20

// Shelf is the parked deliveries of one endpoint that came from one partition.
// The sender that owns the partition owns the shelf.
type Shelf struct {
	Partition  int32
	EndpointID string
}

func compareShelves(a, b Shelf) int {
	return cmp.Or(cmp.Compare(a.EndpointID, b.EndpointID), cmp.Compare(a.Partition, b.Partition))
}

// Parked is a record of the deliveries topic that waits in SQL.
type Parked struct {
	Shelf
	Offset     int64
	DeliveryID string
	Since      time.Time
	Record     []byte
}

// Park stores each row once, however often it is given.
func (s *Store) Park(ctx context.Context, rows []Parked) error {
	rows = onePerKey(slices.Clone(rows), func(a, b Parked) int {
		return cmp.Or(compareShelves(a.Shelf, b.Shelf), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.DeliveryID, b.DeliveryID))
	}, nil)
	return inTransaction(ctx, s.backlog.writer, func(tx *sql.Tx) error {
		grown := map[Shelf]int64{}
		watch := &newRows{
			keySQL: "delivery_id || source_partition || ':' || source_offset",
			key: func(i int) string {
				return fmt.Sprintf("%s%d:%d", rows[i].DeliveryID, rows[i].Partition, rows[i].Offset)
			},
			found: func(i int) { grown[rows[i].Shelf]++ },
		}
		err := s.insertWithin(ctx, tx, insertion{table: "backlog", count: len(rows), onConflict: "DO NOTHING", watch: watch, columns: []column{
			columnOf("source_partition", rows, func(r Parked) int64 { return int64(r.Partition) }),
			columnOf("endpoint_id", rows, func(r Parked) string { return r.EndpointID }),
			columnOf("source_offset", rows, func(r Parked) int64 { return r.Offset }),
			columnOf("delivery_id", rows, func(r Parked) string { return r.DeliveryID }),
			columnOf("parked_at", rows, func(r Parked) int64 { return r.Since.UnixMilli() }),
			columnOf("record", rows, func(r Parked) []byte { return r.Record }),
		}})
		if err != nil {
			return err
		}
		return s.insertWithin(ctx, tx, resizeShelves(grown))
	})
}

// Unpark deletes rows. One that is gone already is no error.
func (s *Store) Unpark(ctx context.Context, rows []Parked) error {
	byShelf := map[Shelf][]Parked{}
	for _, row := range rows {
		byShelf[row.Shelf] = append(byShelf[row.Shelf], row)
	}
	return inTransaction(ctx, s.backlog.writer, func(tx *sql.Tx) error {
		shrunk := map[Shelf]int64{}
		for _, shelf := range slices.SortedFunc(maps.Keys(byShelf), compareShelves) {
			for chunk := range slices.Chunk(byShelf[shelf], boundValues) {
				deleted, err := deleteParked(ctx, tx, chunk)
				if err != nil {
					return err
				}
				shrunk[shelf] -= deleted
			}
		}
		if err := s.insertWithin(ctx, tx, resizeShelves(shrunk)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM shelves WHERE size = 0`)
		return err
	})
}

// deleteParked takes rows of one shelf.
func deleteParked(ctx context.Context, tx *sql.Tx, rows []Parked) (int64, error) {
	offsets, deliveryIDs := make([]string, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		offsets[i], deliveryIDs[i] = strconv.FormatInt(row.Offset, 10), row.DeliveryID
	}
	// The concatenation keeps planners from looking up every pair of offset and id.
	var args arguments
	statement := fmt.Sprintf(`DELETE FROM backlog WHERE source_partition = %d AND endpoint_id = %s AND source_offset IN (%s) AND delivery_id || '' IN (%s)`,
		rows[0].Partition, args.bind(rows[0].EndpointID), strings.Join(offsets, ", "), args.bindAll(deliveryIDs))
	return changedRows(tx.ExecContext(ctx, statement, args...))
}

func resizeShelves(by map[Shelf]int64) insertion {
	shelves := slices.SortedFunc(maps.Keys(by), compareShelves)
	return insertion{table: "shelves", count: len(shelves), columns: []column{
		columnOf("endpoint_id", shelves, func(s Shelf) string { return s.EndpointID }),
		columnOf("source_partition", shelves, func(s Shelf) int64 { return int64(s.Partition) }),
		columnOf("size", shelves, func(s Shelf) int64 { return by[s] }),
	}, onConflict: "(endpoint_id, source_partition) DO UPDATE SET size = shelves.size + excluded.size"}
}

// ParkedFrom returns a shelf's first rows at or after an offset. It stops
// short of limit once their records hold ParkedReadBytes.
func (s *Store) ParkedFrom(ctx context.Context, shelf Shelf, offset int64, limit int) ([]Parked, error) {
	rows, err := s.backlog.reader.QueryContext(ctx, `SELECT source_offset, delivery_id, parked_at, record FROM backlog
		WHERE source_partition = $1 AND endpoint_id = $2 AND source_offset >= $3 ORDER BY source_offset LIMIT $4`,
		shelf.Partition, shelf.EndpointID, offset, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var read []Parked
	for size := 0; size < ParkedReadBytes && rows.Next(); {
		row := Parked{Shelf: shelf}
		if err := rows.Scan(&row.Offset, &row.DeliveryID, millis{&row.Since}, &row.Record); err != nil {
			return nil, err
		}
		read, size = append(read, row), size+len(row.Record)
	}
	return read, rows.Err()
}

// ParkedRecord reads the record of one row. It returns ErrNotFound if the row is gone.
func (s *Store) ParkedRecord(ctx context.Context, row Parked) ([]byte, error) {
	return queryOne(ctx, s.backlog.reader, scanValue[[]byte], `SELECT record FROM backlog
		WHERE source_partition = $1 AND endpoint_id = $2 AND source_offset = $3 AND delivery_id = $4`,
		row.Partition, row.EndpointID, row.Offset, row.DeliveryID)
}

// ShelfSize is how many rows a shelf has.
type ShelfSize struct {
	Shelf
	Size int64
}

// Shelves lists every shelf that has rows.
func (s *Store) Shelves(ctx context.Context) ([]ShelfSize, error) {
	scan := func(rows *sql.Rows) (shelf ShelfSize, err error) {
		err = rows.Scan(&shelf.Partition, &shelf.EndpointID, &shelf.Size)
		return shelf, err
	}
	return queryAll(ctx, s.backlog.reader, scan, `SELECT source_partition, endpoint_id, size FROM shelves WHERE size > 0`)
}

// Backlog is the deliveries that are parked for one endpoint.
type Backlog struct {
	endpointID string
	Count      int64
	// Since is when the first in line began to wait.
	Since time.Time
}

// Backlogs returns, by endpoint id, those of the endpoints that have one.
func (s *Store) Backlogs(ctx context.Context, endpointIDs []string) (map[string]Backlog, error) {
	scan := func(rows *sql.Rows) (b Backlog, err error) {
		err = rows.Scan(&b.endpointID, &b.Count, millis{&b.Since})
		return b, err
	}
	backlogs := map[string]Backlog{}
	for chunk := range slices.Chunk(endpointIDs, boundValues) {
		var args arguments
		query := `SELECT endpoint_id, CAST(sum(size) AS bigint), min((SELECT parked_at FROM backlog b
				WHERE b.source_partition = s.source_partition AND b.endpoint_id = s.endpoint_id ORDER BY source_offset LIMIT 1))
			FROM shelves s WHERE endpoint_id IN (` + args.bindAll(chunk) + `) GROUP BY endpoint_id`
		found, err := queryAll(ctx, s.backlog.reader, scan, query, args...)
		if err != nil {
			return nil, fmt.Errorf("read the endpoints' backlogs: %w", err)
		}
		for _, backlog := range found {
			backlogs[backlog.endpointID] = backlog
		}
	}
	return backlogs, nil
}

// EachParked calls visit with the id of every parked delivery.
func (s *Store) EachParked(ctx context.Context, visit func(deliveryID string)) error {
	_, err := queryAll(ctx, s.backlog.reader, func(rows *sql.Rows) (struct{}, error) {
		id, err := scanValue[string](rows)
		visit(id)
		return struct{}{}, err
	}, `SELECT delivery_id FROM backlog`)
	return err
}
