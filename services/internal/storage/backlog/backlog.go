// Package backlog stores parked deliveries: those that a sender has moved from Kafka to SQL because their endpoint
// cannot take them yet. docs/develop/sender.md says when that happens.
//
// The table "backlog" has the rows, and the table "shelves" has the number of rows for each Key.
package backlog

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

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Store reads and writes the parked deliveries. It is safe for concurrent use.
type Store struct{ db *sqldb.DB }

// New returns the store in db. It runs no query.
func New(db *sqldb.DB) *Store { return &Store{db} }

// MaxReadBytes bounds one read, because small rows may be followed by hundreds of large ones.
const MaxReadBytes = 8 << 20

// Key names one backlog: the parked deliveries of one endpoint that came from one partition.
// The sender that owns the partition owns the backlog.
type Key struct {
	Partition  int32
	EndpointID string
}

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.EndpointID, b.EndpointID), cmp.Compare(a.Partition, b.Partition))
}

// Row is a record of the deliveries topic that waits in SQL.
type Row struct {
	Key
	Offset     int64
	DeliveryID string
	Since      time.Time
	Record     []byte
}

// Park stores each row once, however often it is given.
func (s *Store) Park(ctx context.Context, rows []Row) error {
	rows = sqldb.OnePerKey(slices.Clone(rows), func(a, b Row) int {
		return cmp.Or(compareKeys(a.Key, b.Key), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.DeliveryID, b.DeliveryID))
	}, nil)
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		grown := map[Key]int64{}
		onNew := &sqldb.NewRows{
			KeySQL: "delivery_id || source_partition || ':' || source_offset",
			Key: func(i int) string {
				return fmt.Sprintf("%s%d:%d", rows[i].DeliveryID, rows[i].Partition, rows[i].Offset)
			},
			Inserted: func(i int) { grown[rows[i].Key]++ },
		}
		err := s.db.InsertIn(ctx, tx, sqldb.Insertion{Table: "backlog", OnConflict: "DO NOTHING", OnNew: onNew, Columns: []sqldb.Column{
			sqldb.ColumnOf("source_partition", rows, func(r Row) int64 { return int64(r.Partition) }),
			sqldb.ColumnOf("endpoint_id", rows, func(r Row) string { return r.EndpointID }),
			sqldb.ColumnOf("source_offset", rows, func(r Row) int64 { return r.Offset }),
			sqldb.ColumnOf("delivery_id", rows, func(r Row) string { return r.DeliveryID }),
			sqldb.ColumnOf("parked_at", rows, func(r Row) int64 { return r.Since.UnixMilli() }),
			sqldb.ColumnOf("record", rows, func(r Row) []byte { return r.Record }),
		}})
		if err != nil {
			return err
		}
		return s.db.InsertIn(ctx, tx, addToSizes(grown))
	})
}

// Unpark deletes rows. One that is gone already is no error.
func (s *Store) Unpark(ctx context.Context, rows []Row) error {
	byBacklog := map[Key][]Row{}
	for _, row := range rows {
		byBacklog[row.Key] = append(byBacklog[row.Key], row)
	}
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		shrunk := map[Key]int64{}
		for _, key := range slices.SortedFunc(maps.Keys(byBacklog), compareKeys) {
			for chunk := range slices.Chunk(byBacklog[key], sqldb.MaxInList) {
				deleted, err := deleteParked(ctx, tx, chunk)
				if err != nil {
					return err
				}
				shrunk[key] -= deleted
			}
		}
		if err := s.db.InsertIn(ctx, tx, addToSizes(shrunk)); err != nil {
			return err
		}
		return sqldb.Exec(ctx, tx, `DELETE FROM shelves WHERE size = 0`)
	})
}

// deleteParked deletes rows that all have the same Key, and returns how many existed.
func deleteParked(ctx context.Context, tx *sql.Tx, rows []Row) (int64, error) {
	offsets, deliveryIDs := make([]string, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		offsets[i], deliveryIDs[i] = strconv.FormatInt(row.Offset, 10), row.DeliveryID
	}
	// Appending '' to delivery_id stops the planner from looking up every combination of offset and id.
	var args sqldb.Arguments
	statement := fmt.Sprintf(
		`DELETE FROM backlog WHERE source_partition = %d AND endpoint_id = %s AND source_offset IN (%s) AND delivery_id || '' IN (%s)`,
		rows[0].Partition, args.Bind(rows[0].EndpointID), strings.Join(offsets, ", "), args.BindAll(deliveryIDs))
	return sqldb.ChangedRows(tx.ExecContext(ctx, statement, args...))
}

// Read returns a backlog's first rows at or after an offset. It returns fewer than limit once their records reach MaxReadBytes.
func (s *Store) Read(ctx context.Context, key Key, offset int64, limit int) ([]Row, error) {
	rows, err := s.db.Reader.QueryContext(ctx, `SELECT source_offset, delivery_id, parked_at, record FROM backlog
		WHERE source_partition = $1 AND endpoint_id = $2 AND source_offset >= $3 ORDER BY source_offset LIMIT $4`,
		key.Partition, key.EndpointID, offset, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var read []Row
	for size := 0; size < MaxReadBytes && rows.Next(); {
		row := Row{Key: key}
		if err := rows.Scan(&row.Offset, &row.DeliveryID, sqldb.Millis(&row.Since), &row.Record); err != nil {
			return nil, err
		}
		read, size = append(read, row), size+len(row.Record)
	}
	return read, rows.Err()
}

// Record reads the record of one row. It returns ErrNotFound if the row is gone.
func (s *Store) Record(ctx context.Context, row Row) ([]byte, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[[]byte], `SELECT record FROM backlog
		WHERE source_partition = $1 AND endpoint_id = $2 AND source_offset = $3 AND delivery_id = $4`,
		row.Partition, row.EndpointID, row.Offset, row.DeliveryID)
}

// EachDeliveryID calls visit with the id of every parked delivery.
func (s *Store) EachDeliveryID(ctx context.Context, visit func(deliveryID string)) error {
	_, err := sqldb.QueryAll(ctx, s.db.Reader, func(rows *sql.Rows) (struct{}, error) {
		id, err := sqldb.ScanValue[string](rows)
		visit(id)
		return struct{}{}, err
	}, `SELECT delivery_id FROM backlog`)
	return err
}

// Erase deletes all that is parked for the endpoints.
func (s *Store) Erase(ctx context.Context, endpoints []*endpoint.Endpoint) error {
	sizes, err := s.Sizes(ctx)
	for _, size := range sizes {
		more := slices.ContainsFunc(endpoints, func(e *endpoint.Endpoint) bool { return e.ID == size.EndpointID })
		for more && err == nil {
			var rows []Row
			if rows, err = s.Read(ctx, size.Key, 0, 50); err == nil {
				more, err = len(rows) > 0, s.Unpark(ctx, rows)
			}
		}
	}
	return err
}
