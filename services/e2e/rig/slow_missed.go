package rig

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// SlowDownMissedCounts makes every count of an endpoint's missed events run until it is cancelled. It needs PostgreSQL.
func (s *System) SlowDownMissedCounts(tb testing.TB) (restore func()) {
	tb.Helper()
	require.NotEmpty(tb, s.Flag("--database-url"))
	s.alter(tb, slowDown("streams", `(SELECT pg_sleep(CASE WHEN current_query() LIKE '%AS missed_candidate%' THEN 600 ELSE 0 END)) IS NOT NULL`), "")
	return func() { s.alter(tb, `DROP VIEW streams; ALTER TABLE quick_streams RENAME TO streams`, "") }
}
