//go:build record && integration

package compat_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// TestRecordClickHouse adds the tables that the projector makes of the last format's log topic, so it runs after TestRecord.
func TestRecordClickHouse(t *testing.T) {
	all := formats(t)
	f := all[len(all)-1]
	require.NoFileExists(t, f.path(clickHouseDump), "a recorded format never changes")

	url := storetest.ClickHouseURL(t)
	s := f.start(t, "--clickhouse-url="+url)
	produce(t, s, f.records(t, prefix+".log", prefix+".dead"))
	awaitResponses(t, s, load[recording](t, f.path("witness.json")).logWithoutEndpoints())
	s.Stop()

	client := storetest.ClickHouseClient(t, url)
	tables, err := clickhouse.QueryAll(t.Context(), client, func(row *clickhouse.Row) clickHouseTable {
		return clickHouseTable{Name: row.Text(), Create: row.Text()}
	}, "SELECT name, replaceOne(create_table_query, database || '.', '') FROM system.tables WHERE database = currentDatabase() ORDER BY name", nil)
	require.NoError(t, err)
	for i := range tables {
		table := &tables[i]
		require.NoError(t, client.Query(t.Context(), "SELECT formatRow('RowBinary', *) FROM "+table.Name, nil, func(row *clickhouse.Row) {
			table.Rows = append(table.Rows, row.Bytes()...)
		}))
	}
	save(t, f.path(clickHouseDump), tables)
}
