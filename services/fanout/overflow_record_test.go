package fanout

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
)

func fanoutWithASource(t *testing.T) *fanout {
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`sources: [{topic: orders, start: latest, tenant: '"acme"', type: '"paid"', data: value.data}]`), 0o600))
	file, err := config.Load(path)
	require.NoError(t, err)
	cluster := kafka.Cluster{Layout: topics.Layout{Prefix: "test", MaxEventBytes: 1 << 20}, Log: slog.New(slog.DiscardHandler)}
	return newFanout(Config{Kafka: &kafka.Writer{Cluster: cluster}, Sources: file.Sources, EndpointCache: endpointcache.New(nil)})
}

// acceptFirst accepts the record as the first source of its topic does.
func (f *fanout) acceptFirst(record *kgo.Record, arrivedAt time.Time) (acceptedEvent, error) {
	return f.accept(record, f.reader.Origins(record)[0], arrivedAt)
}

// A crash can have one event expanded both ways.
func TestOverflowGivesTheSameEventIDsAndTrace(t *testing.T) {
	f := fanoutWithASource(t)
	moment := rapid.Map(rapid.Int64Range(1.6e12, 1.9e12), time.UnixMilli)
	headers := []kgo.RecordHeader{
		{Key: "Traceparent", Value: []byte("00-parent")}, {Key: "ce_tracestate", Value: []byte("a=b")},
		{Key: originHeader, Value: []byte("copied forged 1 2 3 4")}, {Key: topics.SourceTopicHeader, Value: []byte("orders")},
		{Key: "large", Value: make([]byte, f.Kafka.MinBatchBytes())},
	}
	rapid.Check(t, func(t *rapid.T) {
		record := &kgo.Record{
			Topic: rapid.SampledFrom([]string{f.reader.Events, "orders"}).Draw(t, "topic"), Timestamp: moment.Draw(t, "timestamp"),
			Partition: rapid.Int32Range(0, 99).Draw(t, "partition"), Offset: rapid.Int64Min(0).Draw(t, "offset"),
			Value: []byte(`{"tenant": "acme", "type": "paid", "data": {"n": 1.50}}`),
		}
		for _, i := range rapid.SliceOfDistinct(rapid.IntRange(0, len(headers)-1), rapid.ID).Draw(t, "headers") {
			record.Headers = append(record.Headers, headers[i])
		}
		direct, err := f.acceptFirst(record, rapid.OneOf(rapid.Just(record.Timestamp), moment).Draw(t, "arrival"))
		require.NoError(t, err)
		moved, err := f.overflowRecord(direct)
		require.NoError(t, err)
		require.Less(t, topics.RecordBytes(moved), f.Kafka.MinBatchBytes())

		restored, err := f.restore(moved)
		require.NoError(t, err)
		require.True(t, proto.Equal(direct.Event, restored.Event), "%v became %v", direct.Event, restored.Event)
		require.Equal(t, direct.deriveID(ids.Delivery, "ep"), restored.deriveID(ids.Delivery, "ep"))
		require.Equal(t, tracing.Headers(record), tracing.Headers(restored.source))
	})
}

func TestWhatASourcesMappingLeavesOutStaysOutOfOverflow(t *testing.T) {
	f := fanoutWithASource(t)
	e, err := f.acceptFirst(&kgo.Record{Topic: "orders", Value: []byte(`{"data": 1, "margin": "private"}`), Timestamp: time.Now()}, time.Now())
	require.NoError(t, err)
	moved, err := f.overflowRecord(e)
	require.NoError(t, err)
	require.NotContains(t, string(moved.Value), "private")
}

func TestAForeignRecordInOverflowIsADeadLetterAsItCame(t *testing.T) {
	f := fanoutWithASource(t)
	for _, origin := range []string{"", "copied test.events 1 2 3", "other test.events 1 2 3 4", "copied test.events 1 x 3 4", "mapped orders 1 2 3 4"} {
		record := &kgo.Record{Topic: f.Kafka.Prefix.Overflow(), Value: []byte("{}"), Headers: []kgo.RecordHeader{{Key: originHeader, Value: []byte(origin)}}}
		e, err := f.restore(record)
		require.Error(t, err, origin)
		require.Same(t, record, e.source)
	}
}
