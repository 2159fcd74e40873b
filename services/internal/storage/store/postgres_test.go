//go:build integration

package store_test

import (
	"context"
	"database/sql"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func openPostgres(t *testing.T, url string) *store.Store {
	t.Helper()
	s, err := store.OpenPostgres(func() string { return url })
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func TestReplicasMigratePostgresAtOnce(t *testing.T) {
	url := PostgresURL(t)
	migrateAtOnce(t, openPostgres(t, url), openPostgres(t, url), openPostgres(t, url), openPostgres(t, url))
}

// postgresWithConn returns a migrated store, and a way to run SQL on one connection beside it.
func postgresWithConn(t *testing.T) (s *store.Store, query func(sql string) []string) {
	t.Helper()
	url := PostgresURL(t)
	s = openPostgres(t, url)
	require.NoError(t, s.Migrate(t.Context()))
	return s, connect(t, url)
}

// postgresAtVersion returns the URL of a database as an earlier release left it.
func postgresAtVersion(t *testing.T, version int64) string {
	t.Helper()
	url := PostgresURL(t)
	db, err := sql.Open("pgx", url)
	require.NoError(t, err)
	defer db.Close()
	migrator, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS("../sqldb/migrations/postgres"))
	require.NoError(t, err)
	_, err = migrator.UpTo(t.Context(), version)
	require.NoError(t, err)
	return url
}

func connect(t *testing.T, url string) (query func(sql string) []string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close(context.Background())) })
	return func(sql string) []string {
		rows, err := conn.Query(t.Context(), sql)
		require.NoError(t, err)
		values, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return values
	}
}

func TestADayIsNotCopiedWhileItsDeliveriesCannotBeDropped(t *testing.T) {
	s, query := postgresWithConn(t)
	const partitions = `SELECT tableoid::regclass::text FROM attempts UNION ALL SELECT tableoid::regclass::text FROM events`
	require.NoError(t, s.Expire(t.Context(), Noon, Retention))
	Project(t, s.Log, NewEvent("acme", Noon).First(Attempted(NewState(Noon, Pending), 1, Failed)))

	query(`BEGIN`)
	query(`SELECT id FROM deliveries`)
	require.ErrorContains(t, s.Expire(t.Context(), Noon.Add(2*Day), Day), "lock timeout")
	query(`COMMIT`)
	assert.Equal(t, []string{"attempts_20260301", "events_20260301"}, query(partitions))

	require.NoError(t, s.Expire(t.Context(), Noon.Add(2*Day), Day))
	assert.Empty(t, query(partitions))
}

func TestReplicasRotatePartitionsAtOnce(t *testing.T) {
	s, query := postgresWithConn(t)
	const partitions = `SELECT tableoid::regclass::text FROM deliveries`

	require.NoError(t, s.Expire(t.Context(), Noon, Retention))
	Project(t, s.Log, NewEvent("acme", Noon).First(NewState(Noon, Pending), NewState(Noon, Delivered)))
	assert.Equal(t, []string{"deliveries_20260301", "deliveries_20260301"}, query(partitions))

	var expiring errgroup.Group
	for range 3 {
		expiring.Go(func() error { return s.Expire(t.Context(), Noon.Add(Retention+10*Day), Retention) })
	}
	require.NoError(t, expiring.Wait())
	assert.Equal(t, []string{"deliveries_default"}, query(partitions))
	assert.Equal(t,
		[]string{"deliveries_20260410", "deliveries_20260411", "deliveries_20260412", "deliveries_20260413", "deliveries_default"},
		query(`SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = 'deliveries'::regclass ORDER BY 1`))
}

func TestAMigrationWaitsForABackupWithoutBlockingOthers(t *testing.T) {
	for version, table := range map[int64]string{2: "incidents", 4: "rollups", 5: "tombstone_pruning", 7: "attempts"} {
		t.Run(table, func(t *testing.T) { migrateDuringABackup(t, version, table) })
	}
}

func migrateDuringABackup(t *testing.T, version int64, table string) {
	url := postgresAtVersion(t, version-1)
	s, query := openPostgres(t, url), connect(t, url)
	// The lock that pg_dump holds to its end.
	query(`BEGIN`)
	query(`LOCK TABLE ` + table + ` IN ACCESS SHARE MODE`)
	var migrating errgroup.Group
	migrating.Go(func() error { return s.Migrate(t.Context()) })
	require.Eventually(t, func() bool {
		query(`SELECT pg_stat_clear_snapshot()::text`)
		return len(query(`SELECT query FROM pg_stat_activity WHERE datname = current_database() AND wait_event IN ('relation', 'PgSleep')`)) > 0
	}, time.Minute, 10*time.Millisecond)

	// Every other query of a table would queue behind a lock that is asked for or held.
	assert.Empty(t, query(`SELECT relation::regclass::text FROM pg_locks
		WHERE relation IN ('`+table+`'::regclass, 'streams'::regclass) AND mode <> 'AccessShareLock'
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`))
	query(`COMMIT`)
	require.NoError(t, migrating.Wait())
	assert.Empty(t, query(`SELECT worker FROM incidents`))
}
