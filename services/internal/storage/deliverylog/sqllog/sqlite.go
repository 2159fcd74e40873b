package sqllog

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

type sqlite struct{ db *sqldb.DB }

// lateral uses a table-valued function, the only FROM item that SQLite lets refer to others.
func (sqlite) lateral(subquery string) string {
	return "json_each((SELECT json_group_array(id) FROM (" + subquery + "))) AS page"
}

func (sqlite) lookUp(table, alias, _, condition string) string {
	return table + " " + alias + " ON " + condition
}

func (s sqlite) lookUpOrNull(table, alias, condition string) string {
	return s.lookUp(table, alias, "*", condition)
}

func (sqlite) list(args *sqldb.Arguments, values []string) string {
	array, _ := json.Marshal(values) // Strings always encode.
	return "json_each(" + args.Bind(string(array)) + ") AS listed"
}

func (s sqlite) among(args *sqldb.Arguments, column string, values []string) string {
	return column + " IN (SELECT value FROM " + s.list(args, values) + ")"
}

func (sqlite) skipDaysBefore(*sqldb.Arguments, string, string) string { return "" }

func (sqlite) partitionEnd(string) string { return storage.AfterAllIDs }

// alone needs no lock, because one process has the file.
func (sqlite) alone(ctx context.Context, _ int64, work func(context.Context) error) error {
	return work(ctx)
}

// awaitWriters has nothing to do: with one writer, the caller's last write came after all earlier transactions.
func (sqlite) awaitWriters(context.Context, ...string) error { return nil }

// noteUnused and shrinkEvents have nothing to do, because any new row can use the pages that come free.
func (sqlite) noteUnused(context.Context, []agedEvent) error { return nil }

func (sqlite) shrinkEvents(context.Context, time.Time, sweeps) error { return nil }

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
