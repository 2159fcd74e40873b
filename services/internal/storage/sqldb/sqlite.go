package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // Registers the driver.

	"github.com/hookferry/hookferry/services/internal/storage"
)

// OpenSQLite opens or creates the main file. Commits always survive a crash, and with fsync a power loss too.
func OpenSQLite(path string, fsync bool) (*DB, error) {
	return openSQLiteFile(path, fsync, sqlite{migrations: "sqlite", cacheKiB: 32 << 10})
}

// OpenSQLiteBacklog is OpenSQLite for the file of parked deliveries.
func OpenSQLiteBacklog(path string, fsync bool) (*DB, error) {
	return openSQLiteFile(path, fsync, sqlite{migrations: "sqlite-backlog", cacheKiB: 8 << 10})
}

func openSQLiteFile(path string, fsync bool, kind sqlite) (*DB, error) {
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
	readers := openPools(querySQLite, func(storage.Workload) *sql.DB {
		return openSQLitePool(path, url.Values{"_pragma": {"busy_timeout(10000)", "query_only(true)"}})
	})
	return &DB{kind.writer, readers, kind}, nil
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

func (s sqlite) inBulk(ctx context.Context, work func(*sql.Tx, inserter) error) error {
	return InTransaction(ctx, s.writer, func(tx *sql.Tx) error { return work(tx, s) })
}

func (sqlite) insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error {
	// The driver starts a goroutine for each statement whose context can end.
	// The transaction still ends with ctx.
	ctx = context.WithoutCancel(ctx)
	statement, err := tx.PrepareContext(ctx, rows.statement("VALUES (?"+strings.Repeat(", ?", len(rows.Columns)-1)+")"))
	if err != nil {
		return err
	}
	defer statement.Close()
	values := make([]any, len(rows.Columns))
	for row := range rows.count() {
		for i, c := range rows.Columns {
			values[i] = c.at(row)
		}
		result, err := statement.ExecContext(ctx, values...)
		if err != nil {
			return err
		}
		if added, _ := result.RowsAffected(); added > 0 && rows.OnNew != nil {
			rows.OnNew.Inserted(row)
		}
	}
	return nil
}
