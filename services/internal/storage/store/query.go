package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// arguments collects the values of a query that is put together from parts.
type arguments []any

// bind returns the placeholder for value.
func (a *arguments) bind(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// bindAll returns the placeholders for an IN list.
func (a *arguments) bindAll(values []string) string {
	placeholders := make([]string, len(values))
	for i, value := range values {
		placeholders[i] = a.bind(value)
	}
	return strings.Join(placeholders, ", ")
}

func queryAll[T any](ctx context.Context, db querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func queryOne[T any](ctx context.Context, db querier, scan func(*sql.Rows) (T, error), query string, args ...any) (one T, err error) {
	all, err := queryAll(ctx, db, scan, query, args...)
	if err != nil {
		return one, err
	}
	if len(all) == 0 {
		return one, ErrNotFound
	}
	return all[0], nil
}

func scanValue[T string | int64 | bool | []byte](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

func inTransaction(ctx context.Context, db database, work func(*sql.Tx) error) error {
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

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// millis scans a column of Unix milliseconds into a time.
type millis struct{ into *time.Time }

func (m millis) Scan(column any) error {
	var value sql.NullInt64
	if err := value.Scan(column); err != nil {
		return err
	}
	if value.Int64 != 0 {
		*m.into = time.UnixMilli(value.Int64).UTC()
	}
	return nil
}

func toFlag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func changedRows(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
