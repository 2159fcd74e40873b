//go:build linux

package bench

import (
	"database/sql"
	"path/filepath"

	"github.com/stretchr/testify/require"
)

func (s *testbed) onClickHouse() bool { return s.Flag("--clickhouse-url") != "" }

// storedBytes is the size of all tables and indexes. It leaves out write-ahead logs, which are reused.
func (s *testbed) storedBytes() (bytes int64) {
	s.b.Helper()
	driver, name := "pgx", s.Flag("--database-url")
	query := `SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables`
	if embedded {
		driver, name = "sqlite", "file:"+filepath.Join(s.Flag("--data-dir"), "hookferry.db")+"?_pragma=busy_timeout(60000)"
		query = `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`
	}
	db, err := sql.Open(driver, name)
	require.NoError(s.b, err)
	defer db.Close()
	require.NoError(s.b, db.QueryRowContext(s.b.Context(), query).Scan(&bytes))
	return bytes + s.clickHouseBytes()
}
