package consumer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAHeldPartitionIsReadAgainInOrderAndHoldsUpNoOther(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 15)
		m := join(t, b.Cluster, narrow, longDrain)
		tasks := m.take(t, 10)
		tasks[0].Done()
		tasks[5].Done()
		release := tasks[2].Hold()
		assert.False(t, tasks[3].Begin(), "it was given back")
		tasks[3].Done()
		tasks[1].Done()
		awaitCommit(t, b, 0, 2, true)
		commits, err := b.Admin().FetchOffsets(t.Context(), b.Prefix.Group(service))
		require.NoError(t, err)
		assert.True(t, consumer.IsHeld(commits[b.Prefix.Deliveries()][0].Metadata))

		produce(t, b, 0, 1)
		produce(t, b, 1, 1)
		require.EqualValues(t, 1, receive(t, m.tasks).Partition)

		release()
		var again []int64
		for range 13 {
			task := receive(t, m.tasks)
			again = append(again, task.Offset)
			task.Done()
		}
		assert.Equal(t, []int64{2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, again)
		awaitCommit(t, b, 0, 16, false)

		// A stop does not wait for a held partition, and the next owner reads it.
		produce(t, b, 0, 1)
		held := receive(t, m.tasks)
		require.True(t, held.Begin())
		held.Hold()
		m.stop()
		awaitCommit(t, b, 0, 16, false)
		assert.EqualValues(t, 16, join(t, b.Cluster).takeByPartition(t, 1)[0][0].Offset)
	})
}

func TestASplitTaskIsCommittedOnceAllItsPartsAreDone(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 2)
		tasks := join(t, b.Cluster).take(t, 2)
		tasks[1].Split(2)
		tasks[1].Split(2)
		consumer.DoneAll([]*consumer.Task{tasks[1], tasks[1], tasks[0]})
		awaitCommit(t, b, 0, 1, false)
		tasks[1].Done()
		awaitCommit(t, b, 0, 2, false)
	})
}
