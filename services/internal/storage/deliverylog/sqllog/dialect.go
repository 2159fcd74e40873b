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
	// lateral makes a FROM item named page, with one column named value, of a
	// subquery that selects an id and may refer to the items before it.
	lateral(subquery string) string
	// matching makes a FROM item of the deliveries, named d, that meet a condition on
	// the items before it. The planner must look them up once for each row of those.
	matching(condition string) string
	// excludeWriters waits for the transactions that write to the table, and keeps others out until tx ends.
	excludeWriters(ctx context.Context, tx *sql.Tx, table string) error
	// addIndex builds an index on the deliveries, unless it is there.
	addIndex(ctx context.Context, wanted index) error
	// hasIndex reports whether an index is there, and complete.
	hasIndex(ctx context.Context, db sqldb.Querier, name string) (bool, error)
	// addDays makes room for the coming days' rows.
	addDays(ctx context.Context, db sqldb.Handle, now time.Time) error
	// dropDays drops in bulk what it can of the rows created before cutoff. It
	// returns the time up to which rows remain to be deleted.
	dropDays(ctx context.Context, db sqldb.Handle, table agingTable, cutoff time.Time) (time.Time, error)
}

type postgres struct{ db *sqldb.DB }

func (postgres) lateral(subquery string) string { return "LATERAL (" + subquery + ") AS page (value)" }

// matching has an OFFSET, which keeps the planner from merging the subquery into a join of its choice.
func (postgres) matching(condition string) string {
	return "LATERAL (SELECT 1 FROM deliveries d WHERE " + condition + " OFFSET 0) AS d"
}

func (postgres) excludeWriters(ctx context.Context, tx *sql.Tx, table string) error {
	// New writers queue behind the wait for the lock.
	_, err := tx.ExecContext(ctx, `SET LOCAL lock_timeout = '5s'; LOCK TABLE `+table+` IN SHARE ROW EXCLUSIVE MODE`)
	return err
}

type sqlite struct{ db *sqldb.DB }

// lateral uses a table-valued function, the only FROM item that SQLite lets refer to others.
func (sqlite) lateral(subquery string) string {
	return "json_each((SELECT json_group_array(id) FROM (" + subquery + "))) AS page"
}

func (sqlite) matching(condition string) string { return "deliveries d ON " + condition }

// excludeWriters has nothing to do, because there is one writer.
func (sqlite) excludeWriters(context.Context, *sql.Tx, string) error { return nil }

// addIndex holds up the log and changes to endpoints. Deliveries only read this file.
func (s sqlite) addIndex(ctx context.Context, wanted index) error {
	_, err := s.db.Writer.ExecContext(ctx, fmt.Sprintf(`CREATE INDEX IF NOT EXISTS %s ON deliveries (%s)`, wanted.name, wanted.columns))
	return err
}

func (sqlite) hasIndex(ctx context.Context, db sqldb.Querier, name string) (bool, error) {
	return sqldb.QueryOne(ctx, db, sqldb.ScanValue[bool], `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = $1)`, name)
}

func (sqlite) addDays(context.Context, sqldb.Handle, time.Time) error { return nil }

func (sqlite) dropDays(_ context.Context, _ sqldb.Handle, _ agingTable, cutoff time.Time) (time.Time, error) {
	return cutoff, nil
}
