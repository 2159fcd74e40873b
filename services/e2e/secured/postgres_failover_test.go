//go:build integration && linux

package secured

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func startPostgres(t *testing.T) *server.Postgres {
	primary := server.NewPostgres(t)
	primary.Init()
	primary.Start()
	primary.Await()
	return primary
}

func startStandby(t *testing.T, primary *server.Postgres) *server.Postgres {
	standby := server.NewPostgres(t)
	standby.Prepare("pg_basebackup", "--dbname", server.PostgresURL(primary.Address), "--pgdata", "data",
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	standby.Start()
	standby.Await()
	return standby
}

// runSQL runs each statement by itself, on a new connection.
func runSQL(t *testing.T, url string, statements ...string) {
	t.Helper()
	connection, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer connection.Close(context.Background())
	for _, statement := range statements {
		_, err := connection.Exec(t.Context(), statement)
		require.NoError(t, err, statement)
	}
}

// promote makes the standby a writer, once it has all that the primary has committed.
func promote(t *testing.T, standby, primary *server.Postgres) {
	t.Helper()
	runSQL(t, server.PostgresURL(primary.Address), "CREATE TABLE replicated ()")
	connection := (&installation{database: server.PostgresURL(standby.Address)}).connect(t)
	rig.Until(t, "the standby to catch up", func() (int, bool) {
		found := count(t, connection, "pg_tables WHERE tablename = 'replicated'")
		return found, found == 1
	})
	require.Equal(t, 1, count(t, connection, "pg_promote(true, 90) AS promoted WHERE promoted"))
}

// outliveTrust lets the second pass for which a connection is reused unchecked. Until then, a request can fail on one that the server closed.
func outliveTrust() { time.Sleep(time.Second) }

func openStore(t *testing.T, url string) *store.Store {
	t.Helper()
	opened, err := store.OpenPostgres(func() string { return url })
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, opened.Close()) })
	return opened
}

// As on Aurora, the former writer comes back read-only while the name still points at it.
func TestAFailoverOntoAReadOnlyNodeEndsOnTheWriter(t *testing.T) {
	t.Parallel()
	s, first := newInstallation(t), startPostgres(t)
	second, name := startStandby(t, first), startSwitch(t, first.Address)
	s.database = server.PostgresURL(name.address)
	system := s.serve(t)
	receiver, tenant := rig.NewReceiver(t, http.StatusOK), system.NewTenant(t)
	tenant.CreateEndpoint(receiver.URL)

	promote(t, second, first)
	first.Crash()
	outliveTrust()
	require.NoError(t, os.WriteFile(filepath.Join(first.Folder, "data", "standby.signal"), nil, 0o644))
	first.Start()
	first.Await()
	tenant.Publish("during")
	system.Processes[0].AwaitLog("read-only")
	awaitMetric(t, system, `hookferry_backend_up{backend="database"} 0`)
	findings, _ := s.doctor(t)
	assert.Contains(t, findings, "fault: the connection is read-only; give the writer's address")

	name.pointAt(second.Address)
	receiver.Await(1)
	tenant.AwaitOne("status=delivered")
	deliversWithARetry(t, system)
}

func TestAReaderLeavesAFencedNodeAndForgetsItsLostChanges(t *testing.T) {
	t.Parallel()
	ctx, first := t.Context(), startPostgres(t)
	second := startStandby(t, first)
	// The standby comes first in the URL.
	both := openStore(t, server.PostgresURL(second.Address+","+first.Address))
	require.NoError(t, both.Migrate(ctx))
	cache := endpointcache.New(openStore(t, server.PostgresURL(first.Address+","+second.Address)))

	promote(t, second, first)
	lost := storetest.CreateEndpoint(t, openStore(t, server.PostgresURL(first.Address)), "acme", time.Now())
	require.NoError(t, cache.Refresh(ctx))
	require.NotNil(t, cache.Endpoint(lost.ID))
	kept := storetest.CreateEndpoint(t, openStore(t, server.PostgresURL(second.Address)), "acme", time.Now())
	require.Equal(t, lost.Revision, kept.Revision)

	// This closes no connection, and the cache never writes.
	runSQL(t, server.PostgresURL(first.Address), "ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
	rig.Until(t, "the new writer's endpoint", func() (string, bool) {
		require.NoError(t, cache.Refresh(ctx))
		return kept.ID, cache.Endpoint(kept.ID) != nil
	})
	assert.Nil(t, cache.Endpoint(lost.ID))
}
