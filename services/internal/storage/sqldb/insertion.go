package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// Insertion is a bulk insert into one table. It holds the rows by column, so that each dialect can write them in its fastest way. No key
// may appear twice.
type Insertion struct {
	Table   string
	Columns []Column
	// OnConflict, if set, is what follows ON CONFLICT.
	OnConflict string
	// Where, if set, is a condition on the columns. The other rows are left out.
	Where string
	// MostlyNew lets InsertAll take a faster way for the rows that are not there yet. The first column must be the table's key, and text,
	// and each column's Go type must have the width that it has in PostgreSQL.
	MostlyNew bool
	// OnNew, if set, is told which rows were inserted.
	OnNew *NewRows
}

// NewRows reports the rows of an Insertion that were inserted or updated.
type NewRows struct {
	// KeySQL and Key must compute the same text for a row, in SQL and in Go.
	KeySQL   string
	Key      func(row int) string
	Inserted func(row int)
}

// Column is one column of an Insertion.
type Column struct {
	name string
	rows int
	// array returns some rows' values as a typed slice, and at returns one.
	array       func(rows []int) any
	at          func(row int) any
	appendField func(dst []byte, row int) []byte
}

// Value is the types that a Column can have. A nil []byte is NULL.
type Value interface {
	string | int16 | int32 | int64 | []byte
}

// ColumnOf takes a column's values from rows.
func ColumnOf[R any, V Value](name string, rows []R, value func(R) V) Column {
	return Column{
		name: name,
		rows: len(rows),
		at:   func(row int) any { return value(rows[row]) },
		array: func(which []int) any {
			values := make([]V, len(which))
			for i, row := range which {
				values[i] = value(rows[row])
			}
			return values
		},
		appendField: func(dst []byte, row int) []byte { return appendField(dst, value(rows[row])) },
	}
}

func (in Insertion) count() int { return in.Columns[0].rows }

// all numbers the rows.
func (in Insertion) all() []int {
	rows := make([]int, in.count())
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func (in Insertion) columnNames() string {
	names := make([]string, len(in.Columns))
	for i, c := range in.Columns {
		names[i] = c.name
	}
	return strings.Join(names, ", ")
}

// statement builds the INSERT. source is a query that returns the rows.
func (in Insertion) statement(source string) string {
	columns := in.columnNames()
	if in.Where != "" {
		source = "WITH given (" + columns + ") AS (" + source + ") SELECT * FROM given WHERE " + in.Where
	}
	statement := "INSERT INTO " + in.Table + " (" + columns + ") " + source
	if in.OnConflict != "" {
		statement += " ON CONFLICT " + in.OnConflict
	}
	return statement
}

// Insert writes the rows in a transaction of its own.
func (db *DB) Insert(ctx context.Context, rows Insertion) error {
	return InTransaction(ctx, db.Writer, func(tx *sql.Tx) error { return db.InsertIn(ctx, tx, rows) })
}

// Inserter writes insertions, in order, as part of a transaction.
type Inserter func(...Insertion) error

// InsertAll runs work in a transaction. If that loses a race with another writer, it rolls back, and runs work once more.
func (db *DB) InsertAll(ctx context.Context, work func(Inserter) error) error {
	return db.dialect.inBulk(ctx, func(tx *sql.Tx, with inserter) error {
		return work(func(insertions ...Insertion) error { return insertEach(ctx, tx, with, insertions) })
	})
}

// InsertIn writes the rows as part of tx.
func (db *DB) InsertIn(ctx context.Context, tx *sql.Tx, insertions ...Insertion) error {
	return insertEach(ctx, tx, db.dialect, insertions)
}

func insertEach(ctx context.Context, tx *sql.Tx, with inserter, insertions []Insertion) error {
	for _, rows := range insertions {
		if rows.count() == 0 {
			continue
		}
		if err := with.insertAll(ctx, tx, rows); err != nil {
			return fmt.Errorf("write %s: %w", rows.Table, err)
		}
	}
	return nil
}

// OnePerKey removes rows with duplicate keys, keeping the one that byPreference sorts first. It sorts by key, so that concurrent writers
// lock rows in the same order.
func OnePerKey[R any](rows []R, byKey, byPreference func(a, b R) int) []R {
	slices.SortFunc(rows, func(a, b R) int {
		if order := byKey(a, b); order != 0 || byPreference == nil {
			return order
		}
		return byPreference(a, b)
	})
	return slices.CompactFunc(rows, func(a, b R) bool { return byKey(a, b) == 0 })
}
