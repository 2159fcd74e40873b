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

func TestFurtherTopicsWaitWhileTheQueuesAreCrowded(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		more := make(chan []string, 1)
		more <- []string{b.Prefix.Events()}
		// Each task fills its partition's share of this window, and the rest stay in the queue.
		produce(t, b, 0, 10)
		m := join(t, b.Cluster, func(config *consumer.Config) { config.MoreTopics, config.Window.Bytes = more, 200 })
		first := receive(t, m.tasks)
		time.Sleep(10 * time.Second)

		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events()}))
		produce(t, b, 1, 1)
		assert.Equal(t, b.Prefix.Deliveries(), receive(t, m.tasks).Topic)
		time.Sleep(10 * time.Second)
		require.Empty(t, m.tasks)

		for task := first; task.Topic != b.Prefix.Events(); task = receive(t, m.tasks) {
			task.Done()
		}
	})
}
