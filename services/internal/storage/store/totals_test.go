package store

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func TestTheTotalsIncludeWhatAnEarlierReleaseCounted(t *testing.T) {
	s, err := OpenSQLite(filepath.Join(t.TempDir(), "test.db"), false)
	require.NoError(t, err)
	defer s.Close()
	require.NoError(t, s.Migrate(t.Context()))
	// The upgrade came during the second hour.
	require.NoError(t, sqldb.Exec(t.Context(), s.databases[0].Writer, `INSERT INTO rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms)
		VALUES (3600000, 3600000, 'ep_a', 5, 1, 0, 0), (3600000, 3600000, 'ep_b', 2, 0, 0, 0),
			(3600000, 7200000, 'ep_a', 9, 3, 0, 0), (3600000, 7200000, '*4', 4, 1, 0, 0),
			(3600000, 10800000, 'ep_a', 1, 0, 0, 0), (3600000, 10800000, '*7', 1, 0, 0, 0)`))

	for range 2 {
		restarted := sqllog.New(s.databases[0])
		require.NoError(t, restarted.Optimize(t.Context()))
		rollups, err := restarted.Rollups(t.Context(), []string{deliverylog.AllEndpoints}, time.Hour, time.Unix(3600, 0), time.Unix(10800, 0))
		require.NoError(t, err)
		var got []deliverylog.Totals
		for _, r := range rollups {
			got = append(got, r.Totals)
		}
		assert.ElementsMatch(t, []deliverylog.Totals{{Delivered: 7, Failed: 1}, {Delivered: 9, Failed: 3}, {Delivered: 1}}, got)
	}
}
