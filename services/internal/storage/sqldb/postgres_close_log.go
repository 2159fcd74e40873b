package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// closedConstraint refuses every row. A release that knows nothing of ClickHouse shows its name in each failed write.
const closedConstraint = "the_log_is_in_clickhouse"

// movableTables lists the tables of the log, without their partitions. Dead letters stay in PostgreSQL with either engine.
func movableTables(ctx context.Context, db Querier) ([]string, error) {
	tables, err := QueryAll(ctx, db, ScanValue[string], `SELECT relname::text FROM pg_class
		WHERE relkind IN ('r', 'p') AND NOT relispartition AND pg_table_is_visible(oid) ORDER BY 1`)
	if err != nil {
		return nil, fmt.Errorf("list the log's tables: %w", err)
	}
	return slices.DeleteFunc(tables, func(table string) bool { return !logTable.MatchString(table) || table == "dead_letters" }), nil
}

// LogIsEmpty reports whether the log's tables have no row. It is for PostgreSQL only, as is the rest of this file.
func (db *DB) LogIsEmpty(ctx context.Context) (bool, error) {
	tables, err := movableTables(ctx, db.Reader)
	if err != nil {
		return false, err
	}
	query := "SELECT true"
	for _, table := range tables {
		query += " AND NOT EXISTS (SELECT FROM " + table + ")"
	}
	return QueryOne(ctx, db.Reader, ScanValue[bool], query)
}

// CloseLog makes the log's tables refuse every write. It fails unless they are empty.
func CloseLog(ctx context.Context, tx *sql.Tx) error {
	return changeLogTables(ctx, tx, `ALTER TABLE %s ADD CONSTRAINT `+closedConstraint+` CHECK (false)`)
}

// EmptyAndCloseLog deletes the whole log, which frees its disk space at once, and closes its tables.
func EmptyAndCloseLog(ctx context.Context, tx *sql.Tx) error {
	if err := changeLogTables(ctx, tx, `TRUNCATE %s`); err != nil {
		return err
	}
	return CloseLog(ctx, tx)
}

// ReopenLog undoes CloseLog.
func ReopenLog(ctx context.Context, tx *sql.Tx) error {
	return changeLogTables(ctx, tx, `ALTER TABLE %s DROP CONSTRAINT IF EXISTS `+closedConstraint)
}

// changeLogTables runs a statement for each table. It gives up on a lock soon, because all other queries wait behind it.
func changeLogTables(ctx context.Context, tx *sql.Tx, format string) error {
	tables, err := movableTables(ctx, tx)
	if err != nil {
		return err
	}
	statements := []string{`SET LOCAL lock_timeout = '500ms'`, `LOCK TABLE ` + strings.Join(tables, ", ")}
	for _, table := range tables {
		statements = append(statements, fmt.Sprintf(format, table))
	}
	for _, statement := range statements {
		if err := Exec(ctx, tx, statement); err != nil {
			return fmt.Errorf("change the log's tables, which a running backup prevents: %w", err)
		}
	}
	return nil
}
