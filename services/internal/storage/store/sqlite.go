package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // Registers the driver.
)

// OpenSQLite opens or creates the file at path, and one for the backlog beside it.
// Commits always survive a crash, and with fsync a power loss too.
func OpenSQLite(path string, fsync bool) (*Store, error) {
	s, err := openSQLiteFile(path, fsync, sqlite{migrations: "sqlite", cacheKiB: 32 << 10})
	if err != nil {
		return nil, err
	}
	backlogPath := strings.TrimSuffix(path, ".db") + "-backlog.db"
	backlog, err := openSQLiteFile(backlogPath, fsync, sqlite{migrations: "sqlite-backlog", cacheKiB: 8 << 10})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.backlog = backlog
	return s, nil
}

func openSQLiteFile(path string, fsync bool, kind sqlite) (*Store, error) {
	synchronous := "NORMAL"
	if fsync {
		synchronous = "FULL"
	}
	if err := setPageSize(path); err != nil {
		return nil, err
	}
	kind.writer = openSQLitePool(path, url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(10000)",
		"journal_mode(WAL)",
		"synchronous(" + synchronous + ")",
		fmt.Sprintf("cache_size(-%d)", kind.cacheKiB),
		// Rare checkpoints write a page that changes often only once.
		"wal_autocheckpoint(5000)",
		"journal_size_limit(134217728)",
	}})
	kind.writer.SetMaxOpenConns(1)
	readers := openPools(querySQLite, func(Workload) *sql.DB {
		return openSQLitePool(path, url.Values{"_pragma": {"busy_timeout(10000)", "query_only(true)"}})
	})
	return newStore(kind.writer, readers, kind), nil
}

// setPageSize acts only on a new file, and must come before its first write. Pages of
// 16 KiB hold whole attempts and payloads, and take a quarter of the system calls.
func setPageSize(path string) error {
	db := openSQLitePool(path, nil)
	defer db.Close()
	if _, err := db.ExecContext(context.Background(), "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL"); err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	return nil
}

func openSQLitePool(path string, options url.Values) *sql.DB {
	name := url.URL{Scheme: "file", Opaque: url.PathEscape(filepath.ToSlash(path)), RawQuery: options.Encode()}
	db, _ := sql.Open("sqlite", name.String()) // It connects later, and fails only for an unknown driver.
	return db
}

type sqlite struct {
	migrations string
	cacheKiB   int
	writer     *sql.DB
}

func (s sqlite) migrator() (*goose.Provider, error) {
	return newMigrator(goose.DialectSQLite3, s.migrations, s.writer)
}

func (sqlite) insertAll(ctx context.Context, tx *sql.Tx, rows insertion) error {
	// The driver starts a goroutine for each statement whose context can end.
	// The transaction still ends with ctx.
	ctx = context.WithoutCancel(ctx)
	statement, err := tx.PrepareContext(ctx, rows.statement("VALUES (?"+strings.Repeat(", ?", len(rows.columns)-1)+")"))
	if err != nil {
		return err
	}
	defer statement.Close()
	values := make([]any, len(rows.columns))
	for row := range rows.count {
		for i, c := range rows.columns {
			values[i] = c.at(row)
		}
		result, err := statement.ExecContext(ctx, values...)
		if err != nil {
			return err
		}
		if added, _ := result.RowsAffected(); added > 0 && rows.watch != nil {
			rows.watch.found(row)
		}
	}
	return nil
}

// lateral uses a table-valued function, the only FROM item that SQLite lets refer to others.
func (sqlite) lateral(subquery string) string {
	return "json_each((SELECT json_group_array(id) FROM (" + subquery + "))) AS page"
}

func (sqlite) matching(condition string) string { return "deliveries d ON " + condition }

func (sqlite) skipLocked(string) string { return "" }

// excludeWriters has nothing to do, because there is one writer.
func (sqlite) excludeWriters(context.Context, *sql.Tx, string) error { return nil }

// addIndex holds up the log and changes to endpoints. Deliveries only read this file.
func (s sqlite) addIndex(ctx context.Context, wanted index) error {
	_, err := s.writer.ExecContext(ctx, fmt.Sprintf(`CREATE INDEX IF NOT EXISTS %s ON deliveries (%s)`, wanted.name, wanted.columns))
	return err
}

func (sqlite) hasIndex(ctx context.Context, db querier, name string) (bool, error) {
	return queryOne(ctx, db, scanValue[bool], `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = $1)`, name)
}

func (sqlite) addDays(context.Context, database, time.Time) error { return nil }

func (sqlite) dropDays(_ context.Context, _ database, _ agingTable, cutoff time.Time) (time.Time, error) {
	return cutoff, nil
}
