//go:build integration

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

func TestAStopCommitsAlthoughAnotherMemberHoldsUpARebalance(t *testing.T) {
	kafkatest.Apache(t, func(t *testing.T, b *kafkatest.Broker) {
		onLog := func(config *consumer.Config) { config.Options = []kgo.Opt{kgo.ConsumeTopics(b.Prefix.Log())} }
		produce(t, b, 0, 3)
		require.NoError(t, b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner())).ProduceSync(t.Context(),
			&kgo.Record{Topic: b.Prefix.Log(), Partition: 0}, &kgo.Record{Topic: b.Prefix.Log(), Partition: 1}).FirstErr())
		held := consumer.BeginAll(join(t, b.Cluster, onLog, longDrain).take(t, 2))
		m := join(t, b.Cluster, longDrain)
		tasks := m.take(t, 3)

		// The first newcomer makes a member drain, and the second one's rebalance waits for that.
		join(t, b.Cluster, onLog)
		awaitDraining(t, held...)
		join(t, b.Cluster, onLog)
		// By its next heartbeat, m waits too.
		time.Sleep(2 * time.Second)
		time.AfterFunc(8*time.Second, func() { consumer.DoneAll(held) })
		consumer.DoneAll(tasks)
		m.stop()

		commits, err := b.Admin().FetchOffsets(t.Context(), b.Prefix.Group(service))
		require.NoError(t, err)
		assert.EqualValues(t, 3, commits[b.Prefix.Deliveries()][0].At)
	})
}
