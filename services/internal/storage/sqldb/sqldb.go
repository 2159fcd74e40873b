// Package sqldb connects to SQLite or PostgreSQL, migrates the schema, and has the helpers that the stores write their queries with.
package sqldb

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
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
	// insertAll writes many rows at once.
	insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error
}

// Migrate brings the schema up to date. Many processes may call it at once.
func (db *DB) Migrate(ctx context.Context) error {
	migrator, err := db.dialect.migrator()
	if err == nil {
		_, err = migrator.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// Close waits for running queries, and closes the connections.
func (db *DB) Close() error { return errors.Join(db.Reader.Close(), db.Writer.Close()) }

// IsPostgres is false for SQLite.
func (db *DB) IsPostgres() bool {
	_, is := db.dialect.(postgres)
	return is
}

// Conn returns a connection of the context's workload, for statements that must share a session. It is for PostgreSQL only.
func (db *DB) Conn(ctx context.Context) (*sql.Conn, error) {
	return db.dialect.(postgres).pools.of(ctx).Conn(ctx)
}

// SkipLocked returns the clause that makes a subquery skip the rows of table that other writers have locked.
func (db *DB) SkipLocked(table string) string {
	if db.IsPostgres() {
		return " FOR UPDATE OF " + table + " SKIP LOCKED"
	}
	return ""
}

func newMigrator(kind goose.Dialect, folder string, db *sql.DB, options ...goose.ProviderOption) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(kind, db, files, options...)
}
