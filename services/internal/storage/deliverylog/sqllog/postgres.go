package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

type postgres struct{ db *sqldb.DB }

func (postgres) lateral(subquery string) string { return "LATERAL (" + subquery + ") AS page (value)" }

// lookUp has an OFFSET, which keeps the planner from merging the subquery into a join of its choice.
func (postgres) lookUp(table, alias, columns, condition string) string {
	return fmt.Sprintf("LATERAL (SELECT %s FROM %s %s WHERE %s OFFSET 0) AS %[3]s", columns, table, alias, condition)
}

func (p postgres) lookUpOrNull(table, alias, condition string) string {
	return p.lookUp(table, alias, "*", condition) + " ON TRUE"
}

func (postgres) list(args *sqldb.Arguments, values []string) string {
	return "unnest(" + hiddenArray(args, values) + ") AS listed (value)"
}

func (postgres) among(args *sqldb.Arguments, column string, values []string) string {
	return column + " = ANY(" + hiddenArray(args, values) + ")"
}

// hiddenArray keeps the number of values from the planner, which then assumes a few. For many, it would read whole partitions.
func hiddenArray(args *sqldb.Arguments, values []string) string {
	return "(SELECT " + args.Bind(values) + "::text[])::text[]"
}

// skipDaysBefore repeats the bound. Without statistics, the planner would take a single one for selective, and read the primary key too.
func (postgres) skipDaysBefore(args *sqldb.Arguments, column, id string) string {
	bound := args.Bind(id) + "::text"
	return " AND " + column + " >= ANY(ARRAY[" + strings.Repeat(bound+", ", 7) + bound + "])"
}

func (postgres) partitionEnd(deliveryID string) string {
	createdAt, _ := ids.Delivery.Time(deliveryID)
	return ids.Delivery.Floor(createdAt.Truncate(day).Add(day))
}

func (p postgres) alone(ctx context.Context, lock int64, work func(context.Context) error) error {
	_, err := p.db.WithLock(ctx, lock, work)
	return err
}

// writerPollInterval is a small part of the time that a projector's transaction takes.
const writerPollInterval = 20 * time.Millisecond

func (p postgres) awaitWriters(ctx context.Context, tables ...string) error {
	const writers = `SELECT DISTINCT virtualtransaction FROM pg_locks WHERE mode = 'RowExclusiveLock' AND relation = ANY($1::text[]::regclass[])
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	running, err := sqldb.QueryAll(ctx, p.db.Writer, sqldb.ScanValue[string], writers, tables)
	for err == nil && len(running) > 0 {
		if !background.Sleep(ctx, writerPollInterval) {
			return ctx.Err()
		}
		running, err = sqldb.QueryAll(ctx, p.db.Writer, sqldb.ScanValue[string], writers+` AND virtualtransaction = ANY($2::text[])`, tables, running)
	}
	return err
}

func (postgres) excludeWriters(ctx context.Context, tx *sql.Tx, table string) error {
	// New writers queue behind the wait for the lock.
	return sqldb.Exec(ctx, tx, `SET LOCAL lock_timeout = '5s'; LOCK TABLE `+table+` IN SHARE ROW EXCLUSIVE MODE`)
}
