//go:build integration

package sqldb_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func TestALocksHolderHasNoSnapshotThatAnIndexBuildWouldWaitFor(t *testing.T) {
	db, err := sqldb.OpenPostgres(func() string { return os.Getenv("HOOKFERRY_TEST_DATABASE_URL") })
	require.NoError(t, err)
	defer db.Close()
	const lock = 4242
	for range 50 {
		locked, err := db.WithLock(t.Context(), lock, func(ctx context.Context) error {
			hasNone, err := sqldb.QueryOne(ctx, db.Writer, sqldb.ScanValue[bool], `SELECT backend_xmin IS NULL
				FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE locktype = 'advisory' AND objid = $1`, lock)
			if err == nil && !hasNone {
				t.Error("the holder has a snapshot")
			}
			return err
		})
		require.NoError(t, err)
		require.True(t, locked)
	}
}
