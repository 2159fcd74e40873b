package rig

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Flag is the value that the system's processes get for a flag, or empty.
func (s *System) Flag(name string) (value string) {
	for _, arg := range s.Args() {
		if binaryFlag, found := strings.CutPrefix(arg, name+"="); found {
			value = binaryFlag
		}
	}
	return value
}

func (s *System) sqlitePath() string { return filepath.Join(s.Flag("--data-dir"), "hookferry.db") }

// alter runs onPostgres or onSQLite, whichever fits the system's database.
func (s *System) alter(tb testing.TB, onPostgres, onSQLite string) {
	tb.Helper()
	driver, name, statements := "pgx", s.Flag("--database-url"), onPostgres
	if name == "" {
		driver, name, statements = "sqlite", "file:"+s.sqlitePath()+"?_pragma=busy_timeout(60000)", "BEGIN IMMEDIATE; "+onSQLite+"; COMMIT"
	}
	db, err := sql.Open(driver, name)
	require.NoError(tb, err)
	defer db.Close()
	_, err = db.ExecContext(tb.Context(), statements)
	require.NoError(tb, err)
}

// Analyze gives PostgreSQL the statistics that it would soon gather by itself.
func (s *System) Analyze(tb testing.TB) {
	tb.Helper()
	s.alter(tb, "ANALYZE", "SELECT 1")
}

// slowDown returns SQL that replaces a table with a view that evaluates a slow condition.
func slowDown(table, condition string) string {
	return fmt.Sprintf(`ALTER TABLE %[1]s RENAME TO quick_%[1]s; CREATE VIEW %[1]s AS SELECT * FROM quick_%[1]s WHERE %[2]s`, table, condition)
}

// SlowDownFinishedRecoveries makes every read of a completed recovery run until it is cancelled.
func (s *System) SlowDownFinishedRecoveries(tb testing.TB) {
	tb.Helper()
	ifCompleted := func(endless string) string {
		return slowDown("recoveries", `CASE WHEN status = 'completed' THEN `+endless+` ELSE TRUE END`)
	}
	s.alter(tb, ifCompleted(`pg_sleep(600) IS NULL`),
		ifCompleted(`(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n) > 0`))
}

// SlowDownCounts adds a delay to every count of an endpoint's deliveries. It needs PostgreSQL.
func (s *System) SlowDownCounts(tb testing.TB, by time.Duration) {
	tb.Helper()
	require.NotEmpty(tb, s.Flag("--database-url"))
	s.alter(tb, slowDown("streams", fmt.Sprintf(
		`(SELECT pg_sleep(CASE WHEN current_query() ~ 'AS counted$|AS missed_candidate' THEN %g ELSE 0 END)) IS NOT NULL`, by.Seconds())), "")
}

// HideTable makes every query of a table fail, as when the database is down, until restore is called.
func (s *System) HideTable(tb testing.TB, table string) (restore func()) {
	tb.Helper()
	rename := func(from, to string) {
		statement := fmt.Sprintf("ALTER TABLE %s RENAME TO %s", from, to)
		s.alter(tb, statement, statement)
	}
	rename(table, "hidden_"+table)
	return func() { rename("hidden_"+table, table) }
}
