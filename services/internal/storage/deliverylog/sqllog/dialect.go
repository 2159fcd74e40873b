package sqllog

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// dialect is the parts of the log's queries that differ between the databases.
type dialect interface {
	// lateral turns a subquery that selects an id into a FROM item named page, with one column named value. The subquery may refer to earlier
	// FROM items.
	lateral(subquery string) string
	// lookUp returns a FROM item, named alias, of the table's rows that meet a condition on earlier FROM items. It forces the planner to look
	// them up once for each row of those items.
	lookUp(table, alias, columns, condition string) string
	// lookUpOrNull is lookUp for a LEFT JOIN.
	lookUpOrNull(table, alias, condition string) string
	// list returns a FROM item named listed, with the values in order, in a column named value.
	list(args *sqldb.Arguments, values []string) string
	// among is the condition that a column has one of many values. Unlike an IN list, it is for a lookup in every partition.
	among(args *sqldb.Arguments, column string, values []string) string
	// skipDaysBefore returns a condition to add, which spares the partitions before an id. The caller knows that its rows all meet it.
	skipDaysBefore(args *sqldb.Arguments, column, id string) string
	// partitionEnd returns the lowest id that is in a later partition than a delivery.
	partitionEnd(deliveryID string) string
	// alone runs work, unless another process holds the lock.
	alone(ctx context.Context, lock int64, work func(context.Context) error) error
	// awaitWriters waits for the transactions that have written to the tables, and holds nobody up.
	awaitWriters(ctx context.Context, tables ...string) error
	// noteUnused records the room that expired payloads have left.
	noteUnused(ctx context.Context, removed []agedEvent) error
	// shrinkEvents gives that room back to the system, or does a part of the work.
	shrinkEvents(ctx context.Context, now time.Time, all sweeps) error
	// excludeWriters waits for the transactions that write to the table, and keeps others out until tx ends.
	excludeWriters(ctx context.Context, tx *sql.Tx, table string) error
	// addIndex builds an index on the deliveries, unless it is there.
	addIndex(ctx context.Context, wanted index) error
	// hasIndex reports whether an index is there, and complete.
	hasIndex(ctx context.Context, db sqldb.Querier, name string) (bool, error)
	// createPartitions creates the partitions for today and the next few days.
	createPartitions(ctx context.Context, db sqldb.Handle, now time.Time) error
	// dropPartitions drops the partitions that end before cutoff. It returns the cutoff that it used, up to which the caller deletes any
	// remaining rows.
	dropPartitions(ctx context.Context, db sqldb.Handle, table expiringTable, cutoff time.Time) (time.Time, error)
}
