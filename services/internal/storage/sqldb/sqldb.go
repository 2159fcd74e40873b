// Package sqldb connects to SQLite or PostgreSQL, migrates the schema, and has the helpers that the stores write their queries with.
package sqldb

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// DB is one PostgreSQL database or one SQLite file. It is safe for concurrent use.
type DB struct {
	// On SQLite, Writer is one connection, so that writers queue and do not spin.
	Writer, Reader Handle
	dialect        dialect
}

// dialect holds what differs between SQLite and PostgreSQL. All other queries are written once for both.
type dialect interface {
	migrator() (*goose.Provider, error)
	inserter
	// inBulk runs work in a transaction, with the fastest inserter. It may run it twice.
	inBulk(ctx context.Context, work func(*sql.Tx, inserter) error) error
}

type inserter interface {
	// insertAll writes many rows at once.
	insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error
}

// Close waits for running queries, and closes the connections.
func (db *DB) Close() error { return errors.Join(db.Reader.Close(), db.Writer.Close()) }

// IsPostgres is false for SQLite.
func (db *DB) IsPostgres() bool {
	_, is := db.dialect.(postgres)
	return is
}

// HistoryOf returns an expression, for a query of table, that changes when the table may have lost commits: after a failover, a restart or
// a restore.
func (db *DB) HistoryOf(table string) string {
	if db.IsPostgres() {
		return "concat(extract(epoch FROM pg_postmaster_start_time()), ' ', " + table + ".tableoid)"
	}
	return "''"
}

// SkipLocked returns the clause that makes a subquery skip the rows of table that other writers have locked.
func (db *DB) SkipLocked(table string) string {
	if db.IsPostgres() {
		return " FOR UPDATE OF " + table + " SKIP LOCKED"
	}
	return ""
}

func newMigrator(kind goose.Dialect, folder string, db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(kind, db, files)
}
