package e2e_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestPublishing(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t),
		badRecordsBecomeDeadLettersAndThePartitionMovesOn, badEventsAreRefusedOverHTTP, protobufEventsAreDelivered,
		abortedTransactionsAreNotDelivered, publishReadsFilesAsPeopleSaveThem, publishReportsEachBadLine, aProducersClockDoesNotDateTheLog)
}

func badRecordsBecomeDeadLettersAndThePartitionMovesOn(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	causes := map[string]string{
		"\x00\xff not JSON":                                          "JSON",
		`{"tenant": "acme", "data": 1}`:                              "type",
		`{"tenant": "acme", "type": "paid"}`:                         "data",
		tenant.Event("paid", "a.b", "1"):                             "id",
		tenant.Event("paid", "", `"`+strings.Repeat("x", 1<<20)+`"`): "--max-event-bytes",
	}
	s.Produce(t, append(slices.Collect(maps.Keys(causes)), tenant.Event("paid", "good", "1"))...)

	assert.Equal(t, "good", tenant.AwaitOne("status=delivered").EventID)
	letters := s.AwaitDeadLetters(t, len(causes))
	for _, listed := range letters {
		letter := rig.Decode[rig.DeadLetter](t, s.Call(t, "GET /v1/dead-letters/"+listed.ID, ""), http.StatusOK)
		cause, unchanged := causes[string(letter.Record.Value)]
		assert.True(t, unchanged, "the record of %q", letter.Reason)
		assert.Contains(t, letter.Reason, cause)
		assert.Equal(t, s.Prefix+".events", letter.Topic)
	}
}

func badEventsAreRefusedOverHTTP(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	for _, bad := range []struct {
		event  string
		status int
		cause  string
	}{
		{``, http.StatusBadRequest, "body"},
		{`{"tenant": "acme"`, http.StatusBadRequest, "JSON"},
		{`{"type": "paid", "data": 1}`, http.StatusUnprocessableEntity, "tenant"},
		{`{"tenant": "acme", "type": "paid", "data": 1, "occurred_at": "soon"}`, http.StatusUnprocessableEntity, "occurred_at"},
		{tenant.Event("paid", "", `"`+strings.Repeat("x", 1<<20)+`"`), http.StatusRequestEntityTooLarge, "1048576"},
	} {
		assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "POST /v1/events", bad.event), bad.status), bad.cause)
	}
}

func protobufEventsAreDelivered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	value, err := proto.Marshal(&hookferryv1.Event{Tenant: tenant.Name, Type: "order.paid", Data: []byte(`[1.50]`)})
	require.NoError(t, err)
	record := &kgo.Record{Value: value, Headers: []kgo.RecordHeader{{Key: "content-type", Value: []byte("application/x-protobuf")}}}
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), record).FirstErr())

	d := tenant.AwaitOne("status=delivered")
	assert.Equal(t, `[1.50]`, d.Payload)
	assert.Regexp(t, `^evt_\w{27}$`, d.EventID)
}

func abortedTransactionsAreNotDelivered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	tenant.CreateEndpoint(receiver.URL)
	client := s.Client(t, kgo.TransactionalID(tenant.Name))
	transact := func(id string, end kgo.TransactionEndTry) {
		require.NoError(t, client.BeginTransaction())
		require.NoError(t, client.ProduceSync(t.Context(), kgo.KeyStringRecord("same", tenant.Event("paid", id, "1"))).FirstErr())
		require.NoError(t, client.EndTransaction(t.Context(), end))
	}
	transact("aborted", kgo.TryAbort)
	transact("committed", kgo.TryCommit)

	tenant.AwaitOne("status=delivered&event_id=committed")
	assert.Len(t, tenant.Deliveries(""), 1)
}

func publish(t *testing.T, s *rig.System, content string) rig.CommandResult {
	t.Helper()
	return rig.Command(t, nil, "publish", "--url="+s.API, "--api-key="+rig.APIKey, rig.File(t, content))
}

func publishReadsFilesAsPeopleSaveThem(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	event := tenant.Event("order.paid", "", fragileData)
	pretty := strings.ReplaceAll(event, `, "type"`, ",\r\n  \"type\"")
	for _, content := range []string{"\ufeff" + event + "\r\n\r\n" + event + "\r\n", pretty, "[\n" + pretty + ",\n" + event + "\n]\n"} {
		outcome := publish(t, s, content)
		assert.Zero(t, outcome.Status, outcome.Stderr)
	}
	piped := rig.Command(t, strings.NewReader(event), "publish", "--url="+s.API, "--api-key="+rig.APIKey)
	assert.Zero(t, piped.Status, piped.Stderr)

	for _, d := range tenant.Await(6, "status=delivered") {
		assert.Equal(t, fragileData, tenant.Delivery(d.ID).Payload)
	}
}

func publishReportsEachBadLine(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	good := tenant.Event("order.paid", "", "1")
	outcome := publish(t, s, strings.Join([]string{good, `{"tenant": "acme"}`, "oops", good}, "\n"))
	assert.Equal(t, 1, outcome.Status)
	assert.Contains(t, outcome.Stderr, "line 2")
	assert.Contains(t, outcome.Stderr, "line 3")
	tenant.Await(2, "status=delivered")
}

func aProducersClockDoesNotDateTheLog(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	for _, at := range []time.Time{time.Now().AddDate(0, 0, -40), time.UnixMilli(time.Now().Unix()), time.Now().AddDate(50, 0, 0)} {
		record := &kgo.Record{Value: []byte(tenant.Event("paid", "", "1")), Timestamp: at}
		require.NoError(t, s.Client(t).ProduceSync(t.Context(), record).FirstErr())
	}
	for _, d := range tenant.Await(3, "status=delivered") {
		assert.WithinDuration(t, time.Now(), d.CreatedAt, time.Hour)
	}
}
