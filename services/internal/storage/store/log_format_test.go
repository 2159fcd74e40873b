package store_test

import (
	"bytes"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// databases opens an empty database of each kind. The integration tag adds PostgreSQL.
var databases = map[string]func(*testing.T) (*sqldb.DB, error){
	"sqlite": func(t *testing.T) (*sqldb.DB, error) {
		return sqldb.OpenSQLite(filepath.Join(t.TempDir(), "test.db"), false)
	},
}

func migratedDatabase(t *testing.T, dialect string) *sqldb.DB {
	t.Helper()
	db, err := databases[dialect](t)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	require.NoError(t, db.Migrate(t.Context()))
	return db
}

func onEveryDatabase(t *testing.T, test func(*testing.T, *sqldb.DB)) {
	t.Helper()
	for dialect := range databases {
		t.Run(dialect, func(t *testing.T) { test(t, migratedDatabase(t, dialect)) })
	}
}

func packFrom(t *testing.T, db *sqldb.DB, from time.Time) {
	t.Helper()
	require.NoError(t, sqldb.Exec(t.Context(), db.Writer, `UPDATE log_format SET packed_from = $1`, from.UnixMilli()))
}

func column[T string | int64 | []byte](t *testing.T, db *sqldb.DB, query string, args ...any) []T {
	t.Helper()
	values, err := sqldb.QueryAll(t.Context(), db.Reader, sqldb.ScanValue[T], query, args...)
	require.NoError(t, err)
	return values
}

// readAsReleased reads a delivery as earlier releases do before they replay it.
func readAsReleased(t *testing.T, db *sqldb.DB, id string) (payload []byte, last *hookferryv1.Attempt, err error) {
	t.Helper()
	last = &hookferryv1.Attempt{}
	err = sqldb.QueryEach(t.Context(), db.Reader, func(rows *sql.Rows) error {
		var occurredAt string
		var attempt []byte
		require.NoError(t, rows.Scan(&occurredAt, &payload, &attempt))
		if _, err := time.Parse(time.RFC3339Nano, occurredAt); err != nil {
			return err
		}
		return proto.Unmarshal(attempt, last)
	}, `SELECT e.occurred_at, e.data, (SELECT attempt FROM attempts WHERE delivery_id = d.id AND number = d.attempt_count ORDER BY delivered DESC LIMIT 1)
		FROM deliveries d CROSS JOIN events e WHERE e.ref = d.event_ref AND d.id = $1`, id)
	return payload, last, err
}

func TestAnEarlierReleaseReadsARowRightOrNotAtAll(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		packFrom(t, db, Noon.Add(time.Hour))
		log, traffic := sqllog.New(db), NewTraffic(1)
		project := func(at time.Time) (*hookferryv1.LogEntry, *hookferryv1.DeliveryState) {
			queued, delivered := traffic.Next(at)
			Project(t, log, queued, delivered)
			return queued, delivered.GetDeliveries()[0]
		}
		plain, state := project(Noon)
		payload, attempt, err := readAsReleased(t, db, state.GetId())
		require.NoError(t, err)
		assert.Equal(t, plain.GetEvent().GetData(), payload)
		RequireSame(t, state.GetAttempt(), attempt)

		replay := Attempted(NewState(Noon.Add(time.Hour), Pending), 1, Failed)
		Project(t, log, Event{Event: plain.GetEvent(), Ref: plain.GetEventRef()}.First(replay))
		_, _, err = readAsReleased(t, db, replay.GetId())
		require.Error(t, err, "a packed attempt")

		require.NoError(t, log.RemovePayloads(t.Context(), "tenant-0", []string{plain.GetEventRef()}))
		_, _, err = readAsReleased(t, db, state.GetId())
		require.ErrorContains(t, err, "removed")

		_, state = project(Noon.Add(time.Hour))
		_, _, err = readAsReleased(t, db, state.GetId())
		require.Error(t, err, "a packed payload")
	})
}

func TestBothFormsReadAlike(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		packFrom(t, db, Noon.Add(Retention))
		plain, packed, history := sqllog.New(db), SQLite(t).Log, variedHistory(24)
		Project(t, plain, history...)
		Project(t, packed, history...)
		requireSameLog(t, plain, packed)
	})
}

func TestAnEventThatArrivedInOneFormIsNotMissedInTheOther(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		packFrom(t, db, Noon.Add(time.Hour))
		log := sqllog.New(db)
		arrived, again := OfType("a", SomeEndpoint, Noon, Delivered), OfType("a", SomeEndpoint, Noon.Add(time.Hour), Failed)
		arrived.Event.Data = bytes.Repeat([]byte("7"), 5000)
		again.Event.Id, again.Event.Data = arrived.GetEvent().GetId(), arrived.GetEvent().GetData()
		Project(t, log, arrived, again)
		assert.Empty(t, ListAll(t, log, deliverylog.Filter{Tenant: "acme", Missed: true}, 10))
	})
}

func TestAPayloadThatLooksCompressedIsKept(t *testing.T) {
	log, entry := SQLite(t).Log, OfType("a", SomeEndpoint, Noon, Delivered)
	entry.Event.Data = []byte{0x28, 0xb5, 0x2f, 0xfd, 0}
	Project(t, log, entry)
	payload, err := log.Payload(t.Context(), entry.GetEventRef())
	require.NoError(t, err)
	assert.Equal(t, entry.GetEvent().GetData(), payload)
}

// Readers hide the bodies of a removed payload's attempts, so only the tables show that they are gone.
func TestRemovedBodiesAreGoneFromTheTables(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		packFrom(t, db, Noon.Add(time.Minute))
		log, keep := sqllog.New(db), deliverylog.PayloadRetention{Default: time.Hour}
		secrets := func() int {
			return bytes.Count(bytes.Join(column[[]byte](t, db, `SELECT data FROM events UNION ALL SELECT first_attempt FROM deliveries
				UNION ALL SELECT first_response FROM deliveries UNION ALL SELECT attempt FROM attempts UNION ALL SELECT response FROM attempts
				UNION ALL SELECT first_request FROM deliveries UNION ALL SELECT error FROM deliveries UNION ALL SELECT request FROM attempts`), nil),
				[]byte("secret"))
		}
		var late []*hookferryv1.LogEntry
		for _, at := range []time.Time{Noon, Noon.Add(time.Minute)} {
			e, first, second := NewEvent("acme", at), NewState(at, Pending), NewState(at, Pending)
			e.Data = []byte(`"secret"`)
			Project(t, log, e.First(WithBodies(Attempted(first, 1, Delivered), "secret"), WithBodies(Attempted(second, 2, Failed), "secret")))
			late = append(late, e.Update(WithBodies(Attempted(second, 1, Pending), "secret")))

			// Each is all that its delivery has of the payload.
			failed := NewState(at, Failed)
			failed.Reason, failed.Error = delivery.TransformError, "secret"
			shaped := e.Update(failed)
			for _, status := range []delivery.Status{Delivered, Failed} {
				state := WithBodies(Attempted(NewState(at, Pending), 1, status), "")
				state.Attempt.Request = &hookferryv1.AttemptRequest{Body: []byte(`"secret"`)}
				shaped.Deliveries = append(shaped.Deliveries, state)
			}
			Project(t, log, shaped)
			late = append(late, shaped)
		}
		require.Equal(t, 12, secrets())
		assert.Empty(t, column[string](t, db, `SELECT ref FROM events_late`), "nothing is queued while payloads are kept")

		require.NoError(t, log.ExpirePayloads(t.Context(), Noon.Add(Day), keep))
		assert.Zero(t, secrets())
		Project(t, log, late...)
		require.NoError(t, log.ExpirePayloads(t.Context(), Noon.Add(Day), keep))
		assert.Zero(t, secrets())
		assert.Empty(t, column[string](t, db, `SELECT ref FROM events_late`))
	})
}

func TestSearchKeysAreGoneFromTheTablesWithTheirEvents(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		log := sqllog.New(db)
		_, err := log.Expire(t.Context(), Noon, Retention)
		require.NoError(t, err)
		erased, expiring := NewEvent("acme", Noon), NewEvent("globex", Noon)
		erased.SearchKeys, expiring.SearchKeys = []string{"A"}, []string{"B"}
		Project(t, log, erased.First(), expiring.First(), NewEvent("globex", Noon).First())

		require.NoError(t, log.Erase(t.Context(), storage.Erasure{Tenant: "acme", At: Noon}, nil))
		assert.Equal(t, []string{"b"}, column[string](t, db, `SELECT folded_key FROM events_keys`))
		_, err = log.Expire(t.Context(), Noon.Add(2*Day), Day)
		require.NoError(t, err)
		assert.Empty(t, column[string](t, db, `SELECT folded_key FROM events_keys`))
	})
}

// A source's record keeps its ref when it is read again, even if the source now gives it other names.
func TestAnAttemptIsKeptExactlyIfItsEventIsStoredUnderOtherNames(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		log, traffic := sqllog.New(db), NewTraffic(1)
		const stored, again, result = 0, 1, 2
		for _, batches := range [][][]int{{{stored}, {again, result}}, {{stored}, {result}}, {{result}, {stored}}, {{stored, again, result}}} {
			queued, delivered := traffic.Next(Noon)
			earlier := proto.CloneOf(queued)
			earlier.Event.Id, earlier.Event.Type, earlier.Event.SearchKeys = "old-id", "old", nil
			if len(batches) > 1 {
				queued.Event.SearchKeys = []string{"1042"}
			}
			for _, batch := range batches {
				var entries []*hookferryv1.LogEntry
				for _, i := range batch {
					entries = append(entries, []*hookferryv1.LogEntry{earlier, queued, delivered}[i])
				}
				Project(t, log, entries...)
			}
			want := delivered.GetDeliveries()[0]
			got, err := log.Get(t.Context(), "tenant-0", want.GetId())
			require.NoError(t, err, batches)
			RequireSame(t, want.GetAttempt(), got.State.GetAttempt())
		}
	})
}
