//go:build linux && integration

package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func clickHouseFlags(b *testing.B) []string { return []string{rig.ClickHouseFlag(b)} }

// clickHouseBytes first waits for the merges under way, which are part of what a delivery costs.
func (s *testbed) clickHouseBytes() int64 {
	s.b.Helper()
	if !s.onClickHouse() {
		return 0
	}
	client := storetest.ClickHouseClient(s.b, s.Flag("--clickhouse-url"))
	number := func(query string) int64 {
		value, err := clickhouse.QueryOne(s.b.Context(), client, (*clickhouse.Row).Int, query, nil)
		require.NoError(s.b, err)
		return value
	}
	rig.Until(s.b, "ClickHouse's merges to end", func() (int64, bool) {
		merges := number(`SELECT toInt64(count()) FROM system.merges WHERE database = currentDatabase()`)
		return merges, merges == 0
	})
	return number(`SELECT toInt64(sum(bytes_on_disk)) FROM system.parts WHERE database = currentDatabase() AND active`)
}
