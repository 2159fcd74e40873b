package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// insertion is many rows for one table, by column, so that each dialect can
// write them in its fastest way. No key may appear twice.
type insertion struct {
	table      string
	count      int
	columns    []column
	onConflict string
	// watch, if set, learns which rows were new.
	watch *newRows
}

// newRows is told of each row that met no conflict.
type newRows struct {
	// keySQL and key give the same text for a row, in SQL and in Go.
	keySQL string
	key    func(row int) string
	found  func(row int)
}

type column struct {
	name string
	// array returns all values as a typed slice, and at returns one.
	array func() any
	at    func(row int) any
}

func columnOf[R any, V string | int64 | []byte](name string, rows []R, value func(R) V) column {
	return column{
		name: name,
		at:   func(row int) any { return value(rows[row]) },
		array: func() any {
			values := make([]V, len(rows))
			for i, row := range rows {
				values[i] = value(row)
			}
			return values
		},
	}
}

// statement wraps the part that supplies the rows.
func (in insertion) statement(source string) string {
	names := make([]string, len(in.columns))
	for i, c := range in.columns {
		names[i] = c.name
	}
	return "INSERT INTO " + in.table + " (" + strings.Join(names, ", ") + ") " + source + " ON CONFLICT " + in.onConflict
}

func (s *Store) insertAll(ctx context.Context, insertions ...insertion) error {
	return inTransaction(ctx, s.writer, func(tx *sql.Tx) error { return s.insertWithin(ctx, tx, insertions...) })
}

func (s *Store) insertWithin(ctx context.Context, tx *sql.Tx, insertions ...insertion) error {
	for _, rows := range insertions {
		if rows.count == 0 {
			continue
		}
		if err := s.dialect.insertAll(ctx, tx, rows); err != nil {
			return fmt.Errorf("write %s: %w", rows.table, err)
		}
	}
	return nil
}
