// Package store keeps endpoints and the delivery log in SQLite or PostgreSQL.
// Queries are written once; a dialect supplies the few parts that differ.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

// ErrNotFound says that no such row exists for the tenant.
var ErrNotFound = errors.New("not found")

//go:embed migrations
var migrations embed.FS

// Store is safe for concurrent use.
type Store struct {
	// On SQLite, writer is one connection, so that writers queue and do not spin.
	writer, reader database
	dialect        dialect
	// backlog has the tables of parked deliveries. On SQLite it is a file of its
	// own, so that parking does not wait for the projector; elsewhere it is the store itself.
	backlog *Store
	erased  atomic.Pointer[erasureCache]
}

type dialect interface {
	migrator() (*goose.Provider, error)
	// insertAll writes many rows at once.
	insertAll(ctx context.Context, tx *sql.Tx, rows insertion) error
	// lateral makes a FROM item named page, with one column named value, of a
	// subquery that selects an id and may refer to the items before it.
	lateral(subquery string) string
	// matching makes a FROM item of the deliveries, named d, that meet a condition on
	// the items before it. The planner must look them up once for each row of those.
	matching(condition string) string
	// skipLocked ends a subquery that picks rows of the given table to change.
	skipLocked(table string) string
	// excludeWriters waits for the transactions that write to the table, and keeps others out until tx ends.
	excludeWriters(ctx context.Context, tx *sql.Tx, table string) error
	// addIndex builds an index on the deliveries, unless it is there.
	addIndex(ctx context.Context, wanted index) error
	// hasIndex reports whether an index is there, and complete.
	hasIndex(ctx context.Context, db querier, name string) (bool, error)
	// addDays makes room for the coming days' rows.
	addDays(ctx context.Context, db database, now time.Time) error
	// dropDays drops in bulk what it can of the rows created before cutoff. It
	// returns the time up to which rows remain to be deleted.
	dropDays(ctx context.Context, db database, table agingTable, cutoff time.Time) (time.Time, error)
}

// Migrate brings the schema up to date. Many processes may call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	migrator, err := s.dialect.migrator()
	if err == nil {
		_, err = migrator.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	if s.backlog != s {
		return s.backlog.Migrate(ctx)
	}
	return nil
}

// Close waits for the queries under way.
func (s *Store) Close() error {
	err := errors.Join(s.reader.Close(), s.writer.Close())
	if s.backlog != s {
		err = errors.Join(err, s.backlog.Close())
	}
	return err
}

func newStore(writer, reader database, d dialect) *Store {
	s := &Store{writer: writer, reader: reader, dialect: d}
	s.backlog = s
	return s
}

func newMigrator(kind goose.Dialect, folder string, db *sql.DB, options ...goose.ProviderOption) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(kind, db, files, options...)
}
