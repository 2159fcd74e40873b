package store

import (
	"context"
	"database/sql"
)

// Standing is what the connection's role can do in a PostgreSQL database.
type Standing struct {
	Version  string
	ReadOnly bool
	// MayCreate is needed for migrations, and for each day's partitions.
	MayCreate bool
	// ForeignTables are the partitioned tables whose partitions the role cannot change, since it does not own them.
	ForeignTables []string
}

// Standing is for PostgreSQL only.
func (s *Store) Standing(ctx context.Context) (standing Standing, err error) {
	scan := func(rows *sql.Rows) (found Standing, err error) {
		err = rows.Scan(&found.Version, &found.ReadOnly, &found.MayCreate)
		return found, err
	}
	standing, err = queryOne(ctx, s.reader, scan, `SELECT current_setting('server_version'), current_setting('transaction_read_only') = 'on',
		COALESCE(has_schema_privilege(current_schema(), 'CREATE'), false)`)
	if err != nil {
		return standing, err
	}
	var partitioned []string
	for _, table := range agingTables {
		if table.partitioned {
			partitioned = append(partitioned, table.name)
		}
	}
	standing.ForeignTables, err = queryAll(ctx, s.reader, scanValue[string], `SELECT relname::text FROM pg_class
		WHERE relname = ANY($1::text[]) AND pg_table_is_visible(oid) AND NOT pg_has_role(relowner, 'USAGE') ORDER BY 1`, partitioned)
	return standing, err
}

// ProfilesInUse lists the profiles that endpoints name.
func (s *Store) ProfilesInUse(ctx context.Context) ([]string, error) {
	return queryAll(ctx, s.reader, scanValue[string], `SELECT DISTINCT profile FROM endpoints WHERE deleted_at = 0 ORDER BY 1`)
}
