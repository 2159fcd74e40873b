package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// dialect is the parts of the log's queries that differ between the databases.
type dialect interface {
	// lateral turns a subquery that selects an id into a FROM item named page, with one column named value. The subquery may refer to earlier
	// FROM items.
	lateral(subquery string) string
	// matching returns a FROM item, named d, of the deliveries that meet a condition on earlier FROM items. It forces the planner to look the
	// deliveries up once for each row of those items.
	matching(condition string) string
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

type postgres struct{ db *sqldb.DB }

func (postgres) lateral(subquery string) string { return "LATERAL (" + subquery + ") AS page (value)" }

// matching has an OFFSET, which keeps the planner from merging the subquery into a join of its choice.
func (postgres) matching(condition string) string {
	return "LATERAL (SELECT 1 FROM deliveries d WHERE " + condition + " OFFSET 0) AS d"
}

func (postgres) excludeWriters(ctx context.Context, tx *sql.Tx, table string) error {
	// New writers queue behind the wait for the lock.
	return sqldb.Exec(ctx, tx, `SET LOCAL lock_timeout = '5s'; LOCK TABLE `+table+` IN SHARE ROW EXCLUSIVE MODE`)
}

type sqlite struct{ db *sqldb.DB }

// lateral uses a table-valued function, the only FROM item that SQLite lets refer to others.
func (sqlite) lateral(subquery string) string {
	return "json_each((SELECT json_group_array(id) FROM (" + subquery + "))) AS page"
}

func (sqlite) matching(condition string) string { return "deliveries d ON " + condition }

// excludeWriters has nothing to do, because there is one writer.
func (sqlite) excludeWriters(context.Context, *sql.Tx, string) error { return nil }

// addIndex blocks the projector and changes to endpoints while it runs. Sending goes on, because it only reads this file.
func (s sqlite) addIndex(ctx context.Context, wanted index) error {
	return sqldb.Exec(ctx, s.db.Writer, fmt.Sprintf(`CREATE INDEX IF NOT EXISTS %s ON deliveries (%s)`, wanted.name, wanted.columns))
}

func (sqlite) hasIndex(ctx context.Context, db sqldb.Querier, name string) (bool, error) {
	return sqldb.QueryOne(ctx, db, sqldb.ScanValue[bool], `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = $1)`, name)
}

func (sqlite) createPartitions(context.Context, sqldb.Handle, time.Time) error { return nil }

func (sqlite) dropPartitions(_ context.Context, _ sqldb.Handle, _ expiringTable, cutoff time.Time) (time.Time, error) {
	return cutoff, nil
}
