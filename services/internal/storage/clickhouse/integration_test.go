//go:build integration

package clickhouse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestBoundTextStaysText(t *testing.T) {
	client := storetest.ClickHouseClient(t, storetest.ClickHouseURL(t))
	pieces := []string{"", "a", `\`, `\N`, `'`, `"`, "\t", "\n", "\r\n--", "\x00", "\xff", "é", "🛒", "{p1:String}", "']", "%", "&", " "}
	values, random := slices.Clone(pieces), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		values = append(values, pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))])
	}
	var args clickhouse.Arguments
	var singles []string
	for _, value := range values {
		singles = append(singles, args.String(value))
	}
	query := fmt.Sprintf("SELECT arrayJoin(arrayConcat([%s], %s))", strings.Join(singles, ", "), args.Strings(values))
	got, err := clickhouse.QueryAll(t.Context(), client, (*clickhouse.Row).Text, query, args)
	require.NoError(t, err)
	assert.Equal(t, slices.Repeat(values, 2), got)
}

func TestChunksFitInAParameter(t *testing.T) {
	client := storetest.ClickHouseClient(t, storetest.ClickHouseURL(t))
	var total int64
	for chunk := range clickhouse.TextChunks(slices.Repeat([]string{strings.Repeat("t", 256)}, 1500)) {
		var args clickhouse.Arguments
		query := "SELECT length(" + args.Strings(chunk) + ")"
		count, err := clickhouse.QueryOne(t.Context(), client, (*clickhouse.Row).Int, query, args)
		require.NoError(t, err)
		total += count
	}
	assert.EqualValues(t, 1500, total)
}

var pets = clickhouse.Table{Name: "pets", Columns: "name String, version UInt64", Layout: "ORDER BY name"}

func TestReplicasMigrateAtOnceAndOnlyForwards(t *testing.T) {
	client := storetest.ClickHouseClient(t, storetest.ClickHouseURL(t))
	database, err := clickhouse.QueryOne(t.Context(), client, (*clickhouse.Row).Text, "SELECT currentDatabase()", nil)
	require.NoError(t, err)
	require.NoError(t, client.Exec(t.Context(), "DROP DATABASE "+database+" SYNC", nil))
	migrations := []clickhouse.Migration{
		func(t clickhouse.Topology) []string { return []string{t.Create(pets)} },
		func(clickhouse.Topology) []string {
			return []string{"ALTER TABLE pets ADD COLUMN IF NOT EXISTS age UInt8"}
		},
	}
	schema := func(known int) clickhouse.Schema {
		schema, err := client.Schema(t.Context(), migrations[:known])
		require.NoError(t, err)
		return schema
	}
	require.NoError(t, client.Ping(t.Context()))
	assert.Equal(t, clickhouse.Schema{Wanted: 2}, schema(2))
	_, err = texts(t.Context(), client)
	require.ErrorIs(t, err, clickhouse.ErrUnavailable)

	for _, known := range []int{1, 2, 1} {
		var replicas errgroup.Group
		for range 4 {
			replicas.Go(func() error { return client.Migrate(t.Context(), migrations[:known]) })
		}
		require.NoError(t, replicas.Wait())
		assert.True(t, schema(known).Usable())
	}
	assert.Equal(t, clickhouse.Schema{Applied: 2, Wanted: 2}, schema(2))
	require.NoError(t, client.Exec(t.Context(), "INSERT INTO pets (name, age) SELECT 'Rex', 3", nil))

	diagnosis, err := client.Diagnose(t.Context(), pets.Name)
	require.NoError(t, err)
	assert.NotEmpty(t, diagnosis.Version)
	assert.Equal(t, clickhouse.Diagnosis{Version: diagnosis.Version}, diagnosis)
}

// The test server has no Keeper, so this is as far as replication can be checked.
func TestStatementsForReplicatedTablesParse(t *testing.T) {
	client := storetest.ClickHouseClient(t, storetest.ClickHouseURL(t))
	for topology, want := range map[clickhouse.Topology]string{
		{Database: "a-b", Cluster: "main"}: "ON CLUSTER main (`name` String, `version` UInt64) " +
			"ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/hookferry/a-b/pets', '{replica}', version)",
		{Database: "db", Cluster: "main", SelfReplicating: true}: "db.pets (`name` String, `version` UInt64) ENGINE = ReplicatedReplacingMergeTree(version)",
	} {
		var args clickhouse.Arguments
		query := "SELECT formatQuerySingleLine(" + args.String(topology.Create(pets)) + ")"
		parsed, err := clickhouse.QueryOne(t.Context(), client, (*clickhouse.Row).Text, query, args)
		require.NoError(t, err)
		assert.Contains(t, parsed, want)
	}
}
