package e2e_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// echoing is a receiver that quotes each request in its response.
func echoing(t *testing.T, status int) *rig.Receiver {
	receiver := rig.NewReceiver(t, status)
	receiver.Handle(func(w http.ResponseWriter, request *http.Request) {
		const id = "X-Localoy-Event-Id"
		received := receiver.Requests()
		same := slices.IndexFunc(received, func(r rig.ReceivedRequest) bool { return r.Header.Get(id) == request.Header.Get(id) })
		w.WriteHeader(status)
		_, _ = io.WriteString(w, received[same].Body)
	})
	return receiver
}

// liveRows is every row of the main database. Its files also have what was deleted and not yet overwritten.
func liveRows(t *testing.T, s *rig.System) string {
	t.Helper()
	if url := s.Flag("--database-url"); url != "" {
		return allRows(t, url)
	}
	db, err := sql.Open("sqlite", "file:"+filepath.Join(s.Flag("--data-dir"), "hookferry.db")+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer db.Close()
	var all []string
	for _, table := range cellsOf(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table'`) {
		all = append(all, cellsOf(t, db, `SELECT * FROM "`+table+`"`)...)
	}
	return strings.Join(all, "\n")
}

// requireLoggedInRows shows that a search of the rows can find a payload of the log, unless another engine has the log.
func requireLoggedInRows(t *testing.T, s *rig.System, payload string) {
	t.Helper()
	if s.Flag("--clickhouse-url") == "" {
		require.Contains(t, liveRows(t, s), payload)
	}
}

func awaitNoRowWith(t *testing.T, s *rig.System, text string) {
	t.Helper()
	rig.Until(t, "no row to have "+text, func() (int, bool) {
		count := strings.Count(liveRows(t, s), text)
		return count, count == 0
	})
}

func awaitPayloadRemoved(t *testing.T, tenant *rig.Tenant, query string) rig.Delivery {
	t.Helper()
	return rig.Until(t, "the payload to go from "+query, func() (rig.Delivery, bool) {
		d := tenant.AwaitOne(query)
		return d, d.PayloadRemoved
	})
}

func TestPayloadsExpireByTheFlagAndByType(t *testing.T) {
	t.Parallel()
	retentions := func(short string) string {
		return "--config=" + rig.File(t, "event_types: {order.kept: {retention: 48h}, order.short: {retention: "+short+"}}")
	}
	s := rig.Start(t, retentions("24h"), "--profiles=localoy")
	tenant, receiver := s.NewTenant(t), echoing(t, http.StatusBadRequest)
	failing := tenant.CreateEndpoint(receiver.URL, `"event_types": ["order.*"]`)
	paused := tenant.Switch(tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"event_types": ["invoice.*"]`).ID, "pause")
	for _, name := range []string{"order.short", "order.paid", "order.kept", "invoice.waiting"} {
		tenant.Post(tenant.Event(name, "", `"<`+name+`>"`))
		s.Produce(t, tenant.Event(name, "bad.id", `"<dead `+name+`>"`))
	}
	tenant.Await(3, "status=failed")
	tenant.AwaitOne("status=pending")
	s.AwaitDeadLetters(t, 4)
	requireLoggedInRows(t, s, "<order.short>")
	restartWith := func(flag string) {
		s.Stop()
		s.Flags = append(s.Flags, flag)
		s.StartAgain()
	}

	restartWith(retentions("1s"))
	d := awaitPayloadRemoved(t, tenant, "event_type=order.short")
	assert.Equal(t, rig.Message{Status: http.StatusBadRequest, Headers: d.Attempts[0].Response.Headers}, *d.Attempts[0].Response)
	awaitNoRowWith(t, s, "order.short>")
	assert.Equal(t, `"<order.paid>"`, tenant.AwaitOne("event_type=order.paid").Payload)
	assert.Contains(t, liveRows(t, s), "<dead order.paid>")

	// The last payload to expire by the flag is newer than the pending one, so that one has been passed over.
	tenant.Post(tenant.Event("order.last", "", "1"))
	tenant.Await(4, "status=failed")
	if rig.Stack != "dev" {
		// With so short a retention on the log topic, Kafka could delete what a slow projector has not read.
		s.Flags = append(s.Flags, "--no-create-topics")
	}
	restartWith("--payload-retention=2s")
	awaitPayloadRemoved(t, tenant, "event_type=order.last")
	awaitNoRowWith(t, s, "order.paid>")
	awaitNoRowWith(t, s, "<dead invoice.waiting>")
	assert.Equal(t, `"<invoice.waiting>"`, tenant.AwaitOne("status=pending").Payload)
	assert.Equal(t, `"<order.kept>"`, tenant.AwaitOne("event_type=order.kept").Payload)
	assert.Contains(t, liveRows(t, s), "<dead order.kept>")
	assert.Contains(t, runAdmin(t, s, "repair", "republish"), "Passed over 3: their payload was removed")

	assert.Equal(t, 1, tenant.Recover(failing.ID, rig.SinceStart, `"dry_run": true`).Total)
	tenant.Switch(paused.ID, "resume")
	awaitPayloadRemoved(t, tenant, "status=delivered")
	awaitNoRowWith(t, s, "<invoice.waiting>")
}

func TestARemovedPayloadStaysRemovedThroughRepairs(t *testing.T) {
	t.Parallel()
	s := start(t, "--partitions=1")
	tenant, database, receiver := s.NewTenant(t), s.Store(t), echoing(t, http.StatusOK)
	tenant.CreateEndpoint(receiver.URL)
	paused := tenant.Switch(tenant.CreateEndpoint(receiver.URL).ID, "pause")
	for _, id := range []string{"removed", "kept"} {
		tenant.Post(tenant.KeyedEvent("order.paid", id, `"<`+id+`>"`, "key-"+id))
		tenant.Replay(tenant.AwaitOne("status=delivered&event_id=" + id).ID)
		tenant.Await(2, "status=delivered&event_id="+id)
		s.Produce(t, tenant.Event("bad type", id, `"dead <`+id+`>"`))
	}
	s.AwaitDeadLetters(t, 2)
	awaitStatus(t, s, "all to be parked and committed", func(r status.Status) bool {
		return r.Database.ParkedDeliveries == 2 && !slices.ContainsFunc(r.Kafka.Groups, func(g status.ConsumerGroup) bool { return g.Lag > 0 })
	})
	requireLoggedInRows(t, s, `"<removed>"`)
	require.Equal(t, http.StatusOK, tenant.Call("DELETE /events/removed/payload", "").Status)

	// The database loses the parked deliveries, the dead letters, and all of the log that is not pending.
	s.Stop()
	require.NoError(t, database.Expire(t.Context(), time.Now().Add(48*time.Hour), time.Second))
	parked, err := database.Backlog.Read(t.Context(), backlog.Key{EndpointID: paused.ID}, 0, 100)
	require.NoError(t, err)
	require.NoError(t, database.Backlog.Unpark(t.Context(), parked))
	s.StartAgain()
	require.Empty(t, tenant.Deliveries("status=delivered"))

	runAdmin(t, s, "repair", "rebuild")
	assert.Len(t, tenant.Deliveries("status=delivered&q=key-removed"), 2)
	assert.Len(t, s.AwaitDeadLetters(t, 2), 2)
	rows := liveRows(t, s)
	assert.Equal(t, []bool{false, true}, []bool{strings.Contains(rows, "<removed>"), strings.Contains(rows, "dead <kept>")})
	for _, d := range tenant.Deliveries("status=delivered") {
		d = tenant.Delivery(d.ID)
		assert.Equal(t, d.EventID == "kept", strings.Contains(d.Attempts[0].Response.Body, "<"), d.EventID)
	}

	requeued := runAdmin(t, s, "repair", "requeue")
	assert.Contains(t, requeued, "1 overdue delivery was")
	assert.Contains(t, requeued, "Passed over 1: their payload was removed")
	tenant.Switch(paused.ID, "resume")
	assert.Equal(t, "kept", tenant.AwaitOne("status=delivered&endpoint_id="+paused.ID).EventID)
	assert.Equal(t, "cancelled", tenant.AwaitOne("status=failed&event_id=removed").Reason)
	assert.Len(t, receiver.Requests(), 5)
}

func TestRetentionsThatMakeNoSenseAreRefused(t *testing.T) {
	t.Parallel()
	for flag, cause := range map[string]string{
		"--payload-retention=0":    "--payload-retention must be from 1s",
		"--payload-retention=-1h":  "--payload-retention must be from 1s",
		"--payload-retention=721h": "is longer than --log-retention of 720h",
		"--config=" + rig.File(t, "event_types: {order.paid: {retention: 7}}"): "event_types.order.paid.retention: must be a duration",
		"--config=" + rig.File(t, "event_types: {order.*: {retention: 1h}}"):   "a name with * takes only",
	} {
		outcome := rig.Command(t, nil, "topics", "--print", flag)
		assert.NotZero(t, outcome.Status, flag)
		assert.Contains(t, outcome.Stderr, cause)
	}
}

func TestTopicsPrintsTheRetentionThatTheFlagsAskFor(t *testing.T) {
	t.Parallel()
	for flag, settings := range map[string]string{
		"--log-retention=720h":    `retention.ms=2505600000 --config segment.ms=86400000 `,
		"--log-retention=10h":     `retention.ms=32400000 --config segment.ms=3600000 `,
		"--payload-retention=10h": `retention.ms=32400000 --config segment.ms=3600000 `,
	} {
		script := rig.Command(t, nil, "topics", "--print", "--format=shell", flag).Stdout
		for _, topic := range []string{"log", "dead"} {
			assert.Regexp(t, fmt.Sprintf("--topic hookferry.%s .*%s", topic, settings), script)
		}
		assert.Regexp(t, `--topic hookferry.deliveries .*retention.ms=604800000 --config unclean`, script)
	}
}
