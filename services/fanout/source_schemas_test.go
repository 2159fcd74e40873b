package fanout

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Not on virtual time, because the registry is an HTTP server.
func TestARegistryThatRefusesHoldsUpOnlyItsSource(t *testing.T) {
	t.Parallel()
	b, schemas := kafkatest.Fake(t), registrytest.New(t)
	avro := newOrders(t, b)
	plain := avro.another("-plain")
	avro.create()
	plain.create()
	value := schemas.Avro(avro.topic+"-value", `{"type": "record", "name": "Order", "fields": [{"name": "n", "type": "long"}]}`).FromJSON(`{"n": 1}`)
	const waiting = 20
	for i := range waiting {
		require.NoError(t, avro.producer.ProduceSync(t.Context(), &kgo.Record{Topic: avro.topic, Key: []byte(strconv.Itoa(i)), Value: value}).FirstErr())
	}
	// These are more than a partition's share of the window.
	republished := make([]*kgo.Record, windowRecords/4+1)
	for i := range republished {
		headers := []kgo.RecordHeader{{Key: topics.SourceTopicHeader, Value: []byte(avro.topic)}}
		republished[i] = &kgo.Record{Topic: b.Prefix.Events(), Key: []byte("skipped"), Value: value, Headers: headers}
	}
	republished[0].Key = []byte("republished")
	require.NoError(t, avro.producer.ProduceSync(t.Context(), republished...).FirstErr())
	config := schemas.Config() + sourcesOf(
		avro.typed("avro", "earliest", `format: schema_registry, filter: 'value.n == 1 && key != "skipped"',`), plain.typed("plain", "earliest", ""))

	schemas.Refuse(http.StatusForbidden)
	stop := avro.runWith(config)
	avro.awaitProblem("403 Forbidden")
	stop()
	stop = avro.runWith(config)
	gauge := sourceWaitingForRegistry.WithLabelValues(avro.topic)
	avro.await(func() bool { return testutil.ToFloat64(gauge) == 1 })
	native := &kgo.Record{Topic: b.Prefix.Events(), Value: []byte(`{"tenant": "a", "type": "native", "id": "1", "data": 1}`)}
	require.NoError(t, avro.producer.ProduceSync(t.Context(), native).FirstErr())
	plain.produce(0, "1", time.Now())
	avro.expectAll("native 1", "plain 1")

	// The partition is held by then, so its records must be fetched again.
	time.Sleep(holdAfter)
	schemas.Up()
	want := []string{"avro republished"}
	for i := range waiting {
		want = append(want, "avro "+strconv.Itoa(i))
	}
	avro.expectAll(want...)
	avro.finish(stop, waiting+3)
	assert.Zero(t, testutil.ToFloat64(gauge))
	dead, err := b.Admin().ListEndOffsets(t.Context(), b.Prefix.Dead())
	require.NoError(t, err)
	for _, end := range dead[b.Prefix.Dead()] {
		assert.Zero(t, end.Offset)
	}
}

func TestASchemaThatIsRefusedHoldsUpNoOtherTopicOfItsSource(t *testing.T) {
	t.Parallel()
	b, schemas := kafkatest.Fake(t), registrytest.New(t)
	refused := newOrders(t, b)
	allowed := refused.another("-allowed")
	guard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/ids/1") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		schemas.ServeHTTP(w, request)
	}))
	t.Cleanup(guard.Close)
	produce := func(o *orders, schema string) {
		record := &kgo.Record{Topic: o.topic, Key: []byte(schema), Value: schemas.Avro(o.topic+"-value", strconv.Quote(schema)).FromJSON("1")}
		require.NoError(t, o.producer.ProduceSync(t.Context(), record).FirstErr())
	}
	refused.create()
	allowed.create()
	produce(refused, "long")
	stop := refused.runWith(`schema_registry: {url: "` + guard.URL + `"}` + "\n" +
		sourcesOf(`{name: refused-once, topic_pattern: '.+-orders.*', start: earliest, format: schema_registry, `+byKey+`}`))
	refused.awaitProblem("403 Forbidden")
	produce(allowed, "int")
	allowed.expect("int")
	assert.Equal(t, 1, int(testutil.ToFloat64(sourceWaitingForRegistry.WithLabelValues("refused-once"))))
	refused.finish(stop, 1)
}
