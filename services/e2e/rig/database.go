package rig

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Flag is the value that the system's processes get for a flag, or empty.
func (s *System) Flag(name string) (value string) {
	for _, arg := range s.Args() {
		if given, found := strings.CutPrefix(arg, name+"="); found {
			value = given
		}
	}
	return value
}

func (s *System) sqlitePath() string { return filepath.Join(s.Flag("--data-dir"), "hookferry.db") }

// SlowDownFinishedRecoveries makes every read of a completed recovery run until it is cancelled.
func (s *System) SlowDownFinishedRecoveries(tb testing.TB) {
	tb.Helper()
	driver, name, endless := "pgx", s.Flag("--database-url"), `pg_sleep(600) IS NULL`
	if name == "" {
		driver, name = "sqlite", "file:"+s.sqlitePath()+"?_pragma=busy_timeout(60000)&_txlock=immediate"
		endless = `(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n) > 0`
	}
	db, err := sql.Open(driver, name)
	require.NoError(tb, err)
	defer db.Close()
	_, err = db.ExecContext(tb.Context(), `BEGIN; ALTER TABLE recoveries RENAME TO quick_recoveries;
		CREATE VIEW recoveries AS SELECT * FROM quick_recoveries WHERE CASE WHEN status = 'completed' THEN `+endless+` ELSE TRUE END; COMMIT`)
	require.NoError(tb, err)
}
