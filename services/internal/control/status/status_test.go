package status_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func read(t *testing.T, b *kafkatest.Broker) *status.KafkaStatus {
	t.Helper()
	got, err := status.ReadKafka(t.Context(), b.Writer, nil)
	require.NoError(t, err)
	return got
}

// write puts records of the given ages on a topic's first partition.
func write(t *testing.T, b *kafkatest.Broker, topic string, ages ...time.Duration) {
	t.Helper()
	client := b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner()))
	for _, age := range ages {
		require.NoError(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: topic, Timestamp: time.Now().Add(-age)}).FirstErr())
	}
}

func TestOnlyRetriesThatAreDueAreLag(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		write(t, b, b.Prefix.Retry(4, 30*time.Minute), 50*time.Minute, 40*time.Minute, 10*time.Minute)
		write(t, b, b.Prefix.Retry(5, 2*time.Hour), time.Hour)
		got := read(t, b)
		retrier := got.Group(topics.Retrier)
		assert.EqualValues(t, 2, got.WaitingRetries)
		assert.EqualValues(t, 2, retrier.Lag)
		assert.InDelta(t, 20*60, retrier.LagSeconds, 120)
		assert.Empty(t, retrier.Members)
		assert.Zero(t, got.Group(topics.Sender).Lag)
	})
}

func TestOverflowIsNotLag(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		write(t, b, b.Prefix.Overflow(), time.Hour, time.Minute)
		got := read(t, b)
		assert.EqualValues(t, 2, got.OverflowEvents)
		assert.InDelta(t, 3600, got.OverflowSeconds, 120)
		assert.Zero(t, got.Group(topics.Fanout).Lag)
		assert.Zero(t, got.Group(topics.Fanout).LagSeconds)
	})
}

func TestAServiceThatIsDownFallsBehindRetention(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		topic := b.Prefix.Deliveries()
		write(t, b, topic, 5*time.Hour, 4*time.Hour, 3*time.Hour, 2*time.Hour, time.Hour)
		at := func(offset int64) (offsets kadm.Offsets) {
			offsets.AddOffset(topic, 0, offset, -1)
			return offsets
		}
		require.NoError(t, b.Admin().CommitAllOffsets(t.Context(), b.Prefix.Group(topics.Sender), at(1)))
		sender := read(t, b).Group(topics.Sender)
		assert.EqualValues(t, 4, sender.Lag)
		assert.InDelta(t, 4*3600, sender.LagSeconds, 120)

		_, err := b.Admin().DeleteRecords(t.Context(), at(3))
		require.NoError(t, err)
		sender = read(t, b).Group(topics.Sender)
		assert.EqualValues(t, 2, sender.BehindRetention)
		assert.EqualValues(t, 2, sender.Lag)
	})
}

func TestHistoryBeforeASourcesStartIsNotLag(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		topic, database := string(b.Prefix)+"-orders", storetest.SQLite(t)
		kafkatest.EnsureTopic(t, b.Admin(), topic, 1)
		write(t, b, topic, 3*time.Hour, 2*time.Hour, time.Hour)
		b.Sources = []string{topic}
		lag := func() int64 {
			got, err := status.ReadKafka(t.Context(), b.Writer, database.Sources)
			require.NoError(t, err)
			return got.Group(topics.Fanout).Lag
		}
		assert.Zero(t, lag())
		require.NoError(t, database.Sources.InitPosition(t.Context(), topic, controldb.SourcePosition{Offsets: map[int32]int64{0: 2}}))
		assert.EqualValues(t, 1, lag())

		pattern, err := topics.ParsePattern(string(b.Prefix) + ".+")
		require.NoError(t, err)
		b.Sources, b.SourcePatterns = nil, []*topics.Pattern{pattern}
		assert.EqualValues(t, 1, lag())

		// More replicas would not help a partition that waits for the schema registry.
		var held kadm.Offsets
		held.Add(kadm.Offset{Topic: topic, At: 2, LeaderEpoch: -1, Metadata: " held"})
		require.NoError(t, b.Admin().CommitAllOffsets(t.Context(), b.Prefix.Group(topics.Fanout), held))
		assert.Zero(t, lag())
	})
}

func TestATopicThatOnlyBeginsLikeADelayTopicIsNotLag(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		topic := b.Prefix.Retry(2, 10*time.Second) + ".copy"
		kafkatest.EnsureTopic(t, b.Admin(), topic, 1)
		write(t, b, topic, time.Hour)
		assert.Zero(t, read(t, b).Group(topics.Retrier).Lag)
	})
}

func TestATopicThatMayNotBeReadIsNamed(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		write(t, b, b.Prefix.Log(), time.Hour)
		b.Fake.ControlKey(kmsg.Fetch.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
			b.Fake.KeepControl()
			asked, response := request.(*kmsg.FetchRequest).Topics[0], request.ResponseKind().(*kmsg.FetchResponse)
			response.Topics = []kmsg.FetchResponseTopic{{
				Topic: asked.Topic, TopicID: asked.TopicID,
				Partitions: []kmsg.FetchResponseTopicPartition{{ErrorCode: kerr.TopicAuthorizationFailed.Code, PreferredReadReplica: -1}},
			}}
			return response, nil, true
		})
		_, err := status.ReadKafka(t.Context(), b.Writer, nil)
		require.ErrorIs(t, err, kerr.TopicAuthorizationFailed)
		assert.ErrorContains(t, err, b.Prefix.Log())
	})
}
