package consumer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestOnlyTheFinishedPrefixIsCommitted(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 6)
		tasks := join(t, b.Cluster).take(t, 6)

		consumer.DoneAll(tasks[3:5])
		awaitCommit(t, b, 0, 0, true)
		consumer.DoneAll(tasks[:2])
		awaitCommit(t, b, 0, 2, true)
		tasks[2].Done()
		awaitCommit(t, b, 0, 5, false)
		tasks[5].Done()
		awaitCommit(t, b, 0, 6, false)
	})
}

func TestACrashRepeatsOnlyUnfinishedRecords(t *testing.T) {
	t.Parallel()
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 20)
		link := b.NewLink()
		tasks := join(t, link.Cluster).take(t, 20)
		consumer.DoneAll(tasks[2:7])
		consumer.DoneAll(tasks[8:19])
		// The last to finish moves the offset, so the commit awaited has them all.
		tasks[0].Done()
		awaitCommit(t, b, 0, 1, true)
		link.Cut()

		repeated := join(t, b.Cluster).take(t, 3)
		assert.Equal(t, []int64{1, 7, 19}, offsetsOf(repeated))
		consumer.DoneAll(repeated)
		awaitCommit(t, b, 0, 20, false)
	})
}

func TestAHintTooLongForKafkaIsCutShort(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		const count = 6000
		wide := func(config *consumer.Config) { config.Window = consumer.Window{Records: 1 << 20, Bytes: 1 << 24} }
		produce(t, b, 0, count)
		first := join(t, b.Cluster, wide)
		for _, task := range first.take(t, count) {
			if task.Offset%2 == 0 {
				task.Done()
			}
		}
		first.stop()
		awaitCommit(t, b, 0, 1, true)

		second := join(t, b.Cluster, wide)
		var unfinished, repeated int
		for offset := int64(0); offset < count-1; {
			if offset = receive(t, second.tasks).Offset; offset%2 == 1 {
				unfinished++
			} else {
				repeated++
			}
		}
		assert.Equal(t, count/2, unfinished)
		assert.Positive(t, repeated)
		assert.Less(t, repeated, count/2)
	})
}

func TestAnOperatorsResetOverridesTheHint(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 4)
		first := join(t, b.Cluster)
		tasks := first.take(t, 4)
		tasks[0].Done()
		consumer.DoneAll(tasks[2:])
		first.stop()
		commits, err := b.Admin().FetchOffsets(t.Context(), b.Prefix.Group(service))
		require.NoError(t, err)
		hint := commits[b.Prefix.Deliveries()][0].Metadata
		require.NotEmpty(t, hint)

		resetOffset(t, b, 0, hint)
		assert.Equal(t, []int64{0, 1, 2, 3}, offsetsOf(join(t, b.Cluster).take(t, 4)))
	})
}

func TestACommitBeyondTheEndOfTheLogSkipsNothing(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 3)
		resetOffset(t, b, 100, "")

		tasks := join(t, b.Cluster).take(t, 3)
		assert.Equal(t, []int64{0, 1, 2}, offsetsOf(tasks))
		consumer.DoneAll(tasks)
		awaitCommit(t, b, 0, 3, false)
	})
}

func TestConsumingGoesOnAfterRecordsExpiredUnread(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 6)
		resetOffset(t, b, 1, "")
		var start kadm.Offsets
		start.AddOffset(b.Prefix.Deliveries(), 0, 4, -1)
		deleted, err := b.Admin().DeleteRecords(t.Context(), start)
		require.NoError(t, err)
		require.NoError(t, deleted.Error())

		assert.Equal(t, []int64{4, 5}, offsetsOf(join(t, b.Cluster).take(t, 2)))
	})
}

func TestARefusedCommitIsMadeAgain(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		refusals := b.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.GroupAuthorizationFailed, Count: 3})
		produce(t, b, 0, 2)
		consumer.DoneAll(join(t, b.Cluster).take(t, 2))

		awaitCommit(t, b, 0, 2, false)
		assert.Equal(t, 3, refusals.Hits())
	})
}

func TestAbortedTransactionsAreNeverHandedOut(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		producer := b.Client(t, kgo.TransactionalID(string(b.Prefix)), kgo.RecordPartitioner(kgo.ManualPartitioner()))
		m := join(t, b.Cluster)
		// Each takes three offsets: two records and a marker.
		for _, end := range []kgo.TransactionEndTry{kgo.TryAbort, kgo.TryCommit, kgo.TryAbort} {
			require.NoError(t, producer.BeginTransaction())
			produceWith(t, producer, b, 0, 2)
			require.NoError(t, producer.EndTransaction(t.Context(), end))
		}

		tasks := m.take(t, 2)
		assert.Equal(t, []int64{3, 4}, offsetsOf(tasks))
		consumer.DoneAll(tasks)
		awaitCommit(t, b, 0, 9, false)
		assert.Empty(t, m.tasks)
	})
}
