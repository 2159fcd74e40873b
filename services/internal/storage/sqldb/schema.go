package sqldb

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// undefinedTable is PostgreSQL's error code for a table that does not exist.
const undefinedTable = "42P01"

// Schema compares the database's version with the binary's.
type Schema struct {
	// Applied is 0 in an empty database.
	Applied, Wanted int64
}

// Usable reports whether the binary can run on the schema. A newer schema is usable, because migrations only add.
func (s Schema) Usable() bool { return s.Applied >= s.Wanted }

// Schema reads the database's version. It does not ask the migrator, which would create its version table.
func (db *DB) Schema(ctx context.Context) (Schema, error) {
	migrator, err := db.dialect.migrator()
	if err != nil {
		return Schema{}, err
	}
	sources := migrator.ListSources()
	schema := Schema{Wanted: sources[len(sources)-1].Version}
	schema.Applied, err = QueryOne(ctx, db.Reader, ScanValue[int64], `SELECT COALESCE(MAX(version_id), 0) FROM goose_db_version`)
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); err == nil || ok && pgErr.Code == undefinedTable {
		return schema, nil
	}
	return Schema{}, fmt.Errorf("read the schema's version: %w", err)
}
