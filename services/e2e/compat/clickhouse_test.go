//go:build integration

package compat_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const clickHouseDump = "clickhouse.json"

// clickHouseTable is a table's CREATE statement, and its rows in the RowBinary format.
type clickHouseTable struct {
	Name   string `json:"name"`
	Create string `json:"create"`
	Rows   []byte `json:"rows"`
}

func TestEveryReleasesClickHouseLogIsRead(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was recording) {
		f.skipWithout(t, clickHouseDump)
		url := storetest.ClickHouseURL(t)
		client := storetest.ClickHouseClient(t, url)
		for _, table := range load[[]clickHouseTable](t, f.path(clickHouseDump)) {
			require.NoError(t, client.Exec(t.Context(), table.Create, nil))
			require.NoError(t, client.Insert(t.Context(), table.Name, table.Rows))
		}
		responses := was.logWithoutEndpoints()
		// Dead letters stay in PostgreSQL.
		maps.DeleteFunc(responses, func(path string, _ json.RawMessage) bool { return strings.HasPrefix(path, "/v1/dead-letters") })
		awaitResponses(t, f.start(t, "--clickhouse-url="+url), responses)
	})
}
