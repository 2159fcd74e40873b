package sqldb

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// MaxInList is the most values that one IN list should get. SQLite's driver binds them in quadratic time.
	MaxInList = 200
	// ChunkRows is how many rows one statement should change, so that other writers get their turn.
	ChunkRows = 1000
)

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Arguments collects the values of a query that is put together from parts.
type Arguments []any

// Bind returns the placeholder for value.
func (a *Arguments) Bind(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// BindAll returns the placeholders for an IN list.
func (a *Arguments) BindAll(values []string) string {
	placeholders := make([]string, len(values))
	for i, value := range values {
		placeholders[i] = a.Bind(value)
	}
	return strings.Join(placeholders, ", ")
}

// QueryEach calls visit for each row as it arrives, and stops at the first error. visit must not run a query.
func QueryEach(ctx context.Context, db Querier, visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// QueryAll scans every row.
func QueryAll[T any](ctx context.Context, db Querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := QueryEach(ctx, db, func(rows *sql.Rows) error {
		one, err := scan(rows)
		all = append(all, one)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return all, nil
}

// QueryOne scans the first row, or returns storage.ErrNotFound.
func QueryOne[T any](ctx context.Context, db Querier, scan func(*sql.Rows) (T, error), query string, args ...any) (one T, err error) {
	all, err := QueryAll(ctx, db, scan, query, args...)
	if err != nil {
		return one, err
	}
	if len(all) == 0 {
		return one, storage.ErrNotFound
	}
	return all[0], nil
}

// ScanValue scans a row of one column.
func ScanValue[T string | int64 | bool | []byte](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// ScanFields scans a row into a struct. fields returns a pointer for each column.
func ScanFields[T any](fields func(*T) []any) func(*sql.Rows) (T, error) {
	return func(rows *sql.Rows) (value T, err error) {
		err = rows.Scan(fields(&value)...)
		return value, err
	}
}

// Executor is a database, a connection or a transaction.
type Executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Exec runs a statement whose result is not needed.
func Exec(ctx context.Context, db Executor, statement string, args ...any) error {
	_, err := db.ExecContext(ctx, statement, args...)
	return err
}

// InTransaction commits if work succeeds.
func InTransaction(ctx context.Context, db Handle, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Millis scans a column of Unix milliseconds into a time. It reads 0 as the zero time.
func Millis(into *time.Time) sql.Scanner { return millis{into} }

type millis struct{ into *time.Time }

func (m millis) Scan(column any) error {
	var value sql.NullInt64
	err := value.Scan(column)
	*m.into = storage.FromMillis(value.Int64)
	return err
}

// ToFlag converts a bool to 0 or 1 for storage.
func ToFlag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// ChangedRows wraps a call of ExecContext, and returns how many rows it changed.
func ChangedRows(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// EqualIfSet returns a condition to add to a WHERE clause, or nothing if value is empty.
func EqualIfSet(args *Arguments, column, value string) string {
	if value == "" {
		return ""
	}
	return " AND " + column + " = " + args.Bind(value)
}

// Storable replaces NUL and invalid UTF-8, which PostgreSQL rejects in text.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// ChangeInChunks repeats a statement that is limited to ChunkRows, until it changes fewer.
func (db *DB) ChangeInChunks(ctx context.Context, statement string, args ...any) error {
	for {
		if changed, err := ChangedRows(db.Writer.ExecContext(ctx, statement, args...)); err != nil || changed < ChunkRows {
			return err
		}
	}
}
