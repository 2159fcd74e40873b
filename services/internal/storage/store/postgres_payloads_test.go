//go:build integration

package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func init() {
	databases["postgres"] = func(t *testing.T) (*sqldb.DB, error) {
		url := PostgresURL(t)
		return sqldb.OpenPostgres(func() string { return url })
	}
}

func TestOnlyADatabaseInUseWaitsADayBeforePacking(t *testing.T) {
	const hoursLeft = `SELECT round(greatest(packed_from / 1000 - extract(epoch FROM now()), 0) / 3600)::text FROM log_format`
	for use, want := range map[string]string{
		`SELECT ''`: "0", `UPDATE catalog SET revision = 1`: "24", `INSERT INTO events VALUES ('r', 'acme', 'e', 't', '', '1')`: "24",
	} {
		url := postgresAtVersion(t, 1)
		query := connect(t, url)
		query(use)
		require.NoError(t, openPostgres(t, url).Migrate(t.Context()))
		assert.Equal(t, []string{want}, query(hoursLeft), use)
	}
}

var keepAnHour = deliverylog.PayloadRetention{Default: time.Hour, ByType: map[string]time.Duration{"kept": 0}}

// dayOfOrders fills a partition. The last event's type keeps its payload.
func dayOfOrders(t *testing.T) (s *store.Store, query func(string) []string, last *hookferryv1.LogEntry) {
	t.Helper()
	s, query = postgresWithConn(t)
	require.NoError(t, s.Expire(t.Context(), Noon, Retention))
	traffic := NewTraffic(2)
	var entries []*hookferryv1.LogEntry
	for i := range MoreThanAChunk {
		queued, delivered := traffic.Next(Noon.Add(time.Duration(i) * time.Second))
		entries, last = append(entries, queued, delivered), queued
	}
	last.Event.Type = "kept"
	Project(t, s.Log, entries...)
	return s, query, last
}

const leftOfCopies = `SELECT relname::text FROM pg_class WHERE relkind = 'r' AND relname LIKE '%_copy'
	UNION ALL SELECT proname::text FROM pg_proc WHERE proname LIKE 'events%' UNION ALL SELECT tgname::text FROM pg_trigger`

func TestExpiredPayloadsGiveTheirDiskBack(t *testing.T) {
	s, query, kept := dayOfOrders(t)
	before := query(`SELECT pg_table_size('events_20260301')::text`)[0]
	shrunk := `SELECT (pg_table_size('events_20260301') < ` + before + ` / 3)::text`

	require.NoError(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(3*time.Hour), keepAnHour))
	assert.Equal(t, []string{"false"}, query(shrunk), "today's rows can use the room")
	require.NoError(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(Day), keepAnHour))
	assert.Equal(t, []string{"true"}, query(shrunk))

	assert.Equal(t, []string{"events_20260301 1100"}, query(`SELECT tableoid::regclass || ' ' || count(*) FROM events GROUP BY tableoid`))
	assert.Equal(t, []string{"2"}, query(`SELECT count(*)::text FROM pg_index WHERE indrelid = 'events_20260301'::regclass`))
	assert.Empty(t, query(leftOfCopies))
	payload, err := s.Log.Payload(t.Context(), kept.GetEventRef())
	require.NoError(t, err)
	assert.Equal(t, kept.GetEvent().GetData(), payload)

	require.NoError(t, s.Expire(t.Context(), Noon.Add(2*Day), Day))
	assert.Empty(t, query(`SELECT ref FROM events`))
}

// copyDuringABackup leaves a whole copy that could not take its partition's place.
func copyDuringABackup(t *testing.T, s *store.Store, query func(string) []string) {
	t.Helper()
	query(`BEGIN`)
	query(`LOCK TABLE events IN ACCESS SHARE MODE`)
	require.ErrorContains(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(Day), keepAnHour), "lock timeout")
	query(`COMMIT`)
	require.Equal(t, []string{"1100"}, query(`SELECT count(*)::text FROM events_20260301_copy`))
}

func TestARewriteKeepsTheChangesMadeMeanwhile(t *testing.T) {
	s, query, kept := dayOfOrders(t)
	copyDuringABackup(t, s, query)

	Project(t, s.Log, OfType("kept", SomeEndpoint, Noon, Delivered))
	require.NoError(t, s.Log.RemovePayloads(t.Context(), kept.GetEvent().GetTenant(), []string{kept.GetEventRef()}))
	other := map[string]string{"tenant-0": "tenant-1", "tenant-1": "tenant-0"}[kept.GetEvent().GetTenant()]
	require.NoError(t, s.Log.Erase(t.Context(), storage.Erasure{Tenant: other, At: Noon.Add(Day)}, nil))
	const rows = `SELECT e::text FROM events e ORDER BY ref`
	want := query(rows)

	require.NoError(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(Day), keepAnHour))
	assert.Empty(t, query(leftOfCopies))
	assert.Equal(t, want, query(rows))
}

func TestACopyIsEmptiedWithTheLog(t *testing.T) {
	s, query, kept := dayOfOrders(t)
	copyDuringABackup(t, s, query)
	query(`TRUNCATE events`)
	Project(t, s.Log, kept)
	require.NoError(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(Day), keepAnHour))
	assert.Empty(t, query(leftOfCopies))
	assert.Equal(t, []string{kept.GetEventRef()}, query(`SELECT ref FROM events`))
}

func TestACopyGoesWithItsDay(t *testing.T) {
	s, query, _ := dayOfOrders(t)
	copyDuringABackup(t, s, query)
	require.NoError(t, s.Expire(t.Context(), Noon.Add(2*Day), Day))
	assert.Empty(t, query(leftOfCopies))
	require.NoError(t, s.Log.ExpirePayloads(t.Context(), Noon.Add(2*Day), keepAnHour))
	assert.Empty(t, query(`SELECT copied FROM events_unused`))
}

func TestASweepWaitsForAWriteThatDoesNotKnowOfIt(t *testing.T) {
	url := PostgresURL(t)
	s, query := openPostgres(t, url), connect(t, url)
	require.NoError(t, s.Migrate(t.Context()))
	writer, e := connect(t, url), NewEvent("acme", Noon)
	writer(`BEGIN`)
	writer(`INSERT INTO events VALUES ('` + e.Ref + `', 'acme', 'e', 't', '2026-03-01T12:00:00Z', '1')`)

	var expiring errgroup.Group
	expiring.Go(func() error { return s.Log.ExpirePayloads(t.Context(), Noon.Add(Day), keepAnHour) })
	awaitQuery(t, query, `query LIKE 'SELECT DISTINCT virtualtransaction%'`)
	writer(`COMMIT`)
	require.NoError(t, expiring.Wait())
	_, err := s.Log.Payload(t.Context(), e.Ref)
	assert.ErrorIs(t, err, deliverylog.ErrPayloadRemoved)
}

func TestALargeBatchSurvivesAKeyThatAnotherWriterAddsMeanwhile(t *testing.T) {
	url := PostgresURL(t)
	s, query, writer := openPostgres(t, url), connect(t, url), connect(t, url)
	require.NoError(t, s.Migrate(t.Context()))
	traffic := NewTraffic(1)
	var entries []*hookferryv1.LogEntry
	for range MoreThanAChunk {
		queued, delivered := traffic.Next(Noon)
		entries = append(entries, queued, delivered)
	}
	// The others are copied before the clash, and must not be counted twice.
	clash := NewEvent("tenant-0", Noon).First(NewState(Noon, Pending))
	for range MoreThanAChunk {
		clash.Deliveries = append(clash.Deliveries, NewState(Noon, Pending))
	}
	writer(`BEGIN`)
	writer(`INSERT INTO deliveries VALUES ('` + clash.GetDeliveries()[0].GetId() + `', 'tenant-0', 'ep', 'ref', 't', 1, 0, 0, 0, 0, '', '', 0)`)

	var projecting errgroup.Group
	projecting.Go(func() error { return s.Log.Project(t.Context(), append(entries, clash)) })
	awaitQuery(t, query, `query LIKE 'COPY deliveries%' AND wait_event = 'transactionid'`)
	writer(`COMMIT`)
	require.NoError(t, projecting.Wait())
	assert.Equal(t, []string{"2201 1100"}, query(`SELECT count(*) || ' ' || count(first_attempt) FROM deliveries`))
	assert.Equal(t, []string{"1100"}, query(`SELECT sum(delivered)::text FROM rollups WHERE span_ms = 3600000 AND endpoint_id NOT LIKE '*%'`))
}

// awaitQuery waits until another connection to the database meets a condition on pg_stat_activity.
func awaitQuery(t *testing.T, query func(string) []string, condition string) {
	t.Helper()
	require.Eventually(t, func() bool {
		return len(query(`SELECT query FROM pg_stat_activity WHERE datname = current_database() AND `+condition)) > 0
	}, time.Minute, 10*time.Millisecond)
}

func TestAMigrationGetsItsTurnBetweenWritersThatLeaveNoGap(t *testing.T) {
	url := postgresAtVersion(t, 6)
	s, query := openPostgres(t, url), connect(t, url)
	writers := []func(string) []string{connect(t, url), connect(t, url)}
	const write = `LOCK TABLE events, deliveries IN ROW EXCLUSIVE MODE`
	writers[0](`BEGIN`)
	writers[0](write)
	var migrating errgroup.Group
	migrating.Go(func() error { return s.Migrate(t.Context()) })
	// Each writer ends only once the other has begun, unless the migration has come between them.
	for turn, deadline := 0, time.Now().Add(time.Minute); query(`SELECT (to_regclass('log_format') IS NULL)::text`)[0] == "true"; turn = 1 - turn {
		require.True(t, time.Now().Before(deadline))
		writers[1-turn](`BEGIN`)
		writers[1-turn](`DO $$ BEGIN ` + write + ` NOWAIT; EXCEPTION WHEN lock_not_available THEN NULL; END $$`)
		writers[turn](`COMMIT`)
		time.Sleep(20 * time.Millisecond)
	}
	writers[0](`COMMIT`)
	writers[1](`COMMIT`)
	require.NoError(t, migrating.Wait())
}

func TestAMigrationWaitsForAVacuumWithoutHoldingUpTheLog(t *testing.T) {
	url := postgresAtVersion(t, 6)
	s, query, vacuum := openPostgres(t, url), connect(t, url), connect(t, url)
	vacuum(`BEGIN`)
	vacuum(`LOCK TABLE attempts_default IN SHARE UPDATE EXCLUSIVE MODE`)
	var migrating errgroup.Group
	migrating.Go(func() error { return s.Migrate(t.Context()) })
	awaitQuery(t, query, `pid IN (SELECT pid FROM pg_locks WHERE relation = 'attempts_default'::regclass AND NOT granted AND mode = 'ShareUpdateExclusiveLock')`)
	query(`SELECT ref FROM events`)
	vacuum(`COMMIT`)
	require.NoError(t, migrating.Wait())
}
