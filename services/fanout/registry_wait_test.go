package fanout

import (
	"net/http"
	"strconv"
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
