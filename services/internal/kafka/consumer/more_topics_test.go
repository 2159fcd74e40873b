package consumer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestFurtherTopicsWaitWhileTheQueuesAreFull(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		more := make(chan []string, 1)
		more <- []string{b.Prefix.Deliveries(), b.Prefix.Log()}
		// Each task fills its partition's share of this window, and the rest stay in the queue.
		produce(t, b, 0, 10)
		m := join(t, b.Cluster, func(config *consumer.Config) {
			config.Options, config.MoreTopics, config.Window.Bytes = []kgo.Opt{kgo.ConsumeTopics(b.Prefix.Events())}, more, 200
		})
		first := receive(t, m.tasks)
		time.Sleep(10 * time.Second)

		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events()}, &kgo.Record{Topic: b.Prefix.Log()}))
		assert.Equal(t, b.Prefix.Events(), receive(t, m.tasks).Topic)
		time.Sleep(10 * time.Second)
		require.Empty(t, m.tasks)

		for task := first; task.Topic != b.Prefix.Log(); task = receive(t, m.tasks) {
			task.Done()
		}
	})
}

func TestFurtherTopicsTakeNoShareOfTheWindowFromTheOthers(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const partitions, share = 20, 10
		kafkatest.EnsureTopic(t, b.Admin(), "wide", partitions)
		producer := b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner()))
		for index := range int32(partitions) {
			require.NoError(t, producer.ProduceSync(t.Context(), &kgo.Record{Topic: "wide", Partition: index}).FirstErr())
		}
		more := make(chan []string, 1)
		more <- []string{"wide"}
		m := join(t, b.Cluster, narrow, func(config *consumer.Config) { config.MoreTopics = more })
		m.take(t, partitions)

		produce(t, b, 0, share)
		assert.Equal(t, b.Prefix.Deliveries(), m.take(t, share)[share-1].Topic)
	})
}
