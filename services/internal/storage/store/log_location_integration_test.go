//go:build integration

package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// replicas returns two stores on one database, of which the second has ClickHouse.
func replicas(t *testing.T) (without, with *store.Store) {
	url := storetest.PostgresURL(t)
	open := func() *store.Store {
		s, err := store.OpenPostgres(func() string { return url })
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, s.Close()) })
		require.NoError(t, s.Migrate(t.Context()))
		return s
	}
	without, with = open(), open()
	with.UseClickHouse(storetest.ClickHouse(t))
	return without, with
}

func newEntry() []*hookferryv1.LogEntry {
	return []*hookferryv1.LogEntry{storetest.OfType("order.paid", storetest.SomeEndpoint, time.Now(), storetest.Delivered)}
}

func countOf(t *testing.T, log deliverylog.Reader) int64 {
	count, err := log.Count(t.Context(), deliverylog.Filter{Tenant: "acme"}, 100)
	require.NoError(t, err)
	return count
}

func TestTheFirstReplicaChoosesTheEngine(t *testing.T) {
	without, with := replicas(t)
	// Like an earlier release, this one has not asked where the log lives.
	require.NoError(t, without.Log.Project(t.Context(), newEntry()))
	stage, err := with.LocateLog(t.Context())
	require.NoError(t, err)
	require.ErrorIs(t, stage.Admit(true), controldb.ErrLogNotCopied)

	without, with = replicas(t)
	for _, s := range []*store.Store{with, without} {
		stage, err := s.LocateLog(t.Context())
		require.NoError(t, err)
		assert.Equal(t, controldb.InClickHouse, stage)
	}
	postgres, _ := without.Engines()
	require.ErrorContains(t, postgres.Project(t.Context(), newEntry()), "the_log_is_in_clickhouse")
}

func TestEachStageOfAMoveKeepsOneLogWhole(t *testing.T) {
	without, with := replicas(t)
	ctx := t.Context()
	postgres, clickHouse := with.Engines()
	advance := func(from, to controldb.LogStage) { require.NoError(t, with.LogLocation.Advance(ctx, from, to)) }
	requireCounts := func(inPostgres, inClickHouse, read int64) {
		t.Helper()
		require.Equal(t, []int64{inPostgres, inClickHouse, read}, []int64{countOf(t, postgres), countOf(t, clickHouse), countOf(t, with.Log)})
	}

	advance(controldb.Undecided, controldb.Joining)
	require.NoError(t, without.Log.Project(ctx, newEntry()))
	require.NoError(t, with.Log.Project(ctx, newEntry()))
	requireCounts(2, 1, 2)

	advance(controldb.Joining, controldb.Copying)
	require.ErrorIs(t, with.LogLocation.Advance(ctx, controldb.Joining, controldb.Copying), controldb.ErrStageChanged)
	require.ErrorIs(t, without.Log.Project(ctx, newEntry()), controldb.ErrNeedsClickHouse)
	require.ErrorIs(t, without.WatchLog(ctx, "a replica that was frozen"), controldb.ErrNeedsClickHouse)

	advance(controldb.Copying, controldb.Mirrored)
	private := newEntry()
	require.NoError(t, with.Log.Project(ctx, private))
	requireCounts(3, 2, 2)
	_, err := without.Log.IDs(ctx, deliverylog.Filter{Tenant: "acme"}, deliverylog.Scan{Limit: 1})
	require.ErrorIs(t, err, controldb.ErrNeedsClickHouse)

	require.NoError(t, with.Log.RemovePayloads(ctx, "acme", []string{private[0].GetEventRef()}))
	for _, log := range []deliverylog.Reader{postgres, clickHouse} {
		_, err := log.Payload(ctx, private[0].GetEventRef())
		require.ErrorIs(t, err, deliverylog.ErrPayloadRemoved)
	}

	advance(controldb.Mirrored, controldb.Reverted)
	require.NoError(t, with.Log.Project(ctx, newEntry()))
	require.NoError(t, without.Log.Project(ctx, newEntry()))
	requireCounts(5, 2, 5)
}
