package consumer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

// awaitDraining waits until one of the tasks, all begun, is of a partition that
// is being given up, and returns that partition.
func awaitDraining(t *testing.T, begun ...*consumer.Task) (partition int32) {
	t.Helper()
	require.Eventually(t, func() bool {
		for _, task := range begun {
			if !task.Begin() {
				partition = task.Partition
				return true
			}
		}
		return false
	}, kafkatest.Timeout, tick)
	return partition
}

func TestARebalanceWaitsForBegunTasksOnly(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 2)
		produce(t, b, 1, 2)
		tasks := join(t, b.Cluster, longDrain).takeByPartition(t, 2)
		require.True(t, tasks[0][0].Begin())
		require.True(t, tasks[1][0].Begin())

		second := join(t, b.Cluster)
		moving := awaitDraining(t, tasks[0][0], tasks[1][0])
		begun, queued := tasks[moving][0], tasks[moving][1]
		assert.False(t, queued.Begin())
		require.NoError(t, begun.Context().Err())
		begun.Done()

		taken := receive(t, second.tasks)
		assert.Equal(t, moving, taken.Partition)
		assert.Equal(t, queued.Offset, taken.Offset, "what drained is not repeated")
		require.Error(t, queued.Context().Err())

		staying := tasks[1-moving]
		assert.True(t, staying[1].Begin(), "the partition that stays is not disturbed")
		consumer.DoneAll(staying)
		awaitCommit(t, b, 1-moving, 2, false)
	})
}

func TestATaskThatOutlastsTheDrainIsCancelledAndRepeated(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 2)
		produce(t, b, 1, 2)
		first := join(t, b.Cluster, func(config *consumer.Config) { config.Drain = 100 * time.Millisecond })
		tasks := first.takeByPartition(t, 2)
		for _, ofPartition := range tasks {
			require.Len(t, consumer.BeginAll(ofPartition), 2)
		}

		repeated := join(t, b.Cluster).take(t, 2)
		assert.Equal(t, []int64{0, 1}, offsetsOf(repeated))
		stale := tasks[repeated[0].Partition]
		require.Error(t, stale[0].Context().Err())

		repeated[0].Done()
		awaitCommit(t, b, repeated[0].Partition, 1, false)
		consumer.DoneAll(stale)
		first.stop()
		awaitCommit(t, b, repeated[0].Partition, 1, false)
	})
}

func TestAPauseDoesNotOutliveItsAssignment(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 15)
		produce(t, b, 1, 15)
		first := join(t, b.Cluster, narrow)
		first.take(t, 20)

		second := join(t, b.Cluster)
		moved := receive(t, second.tasks).Partition
		second.stop()

		back := receive(t, first.tasks)
		assert.Equal(t, moved, back.Partition)
		assert.Zero(t, back.Offset)
	})
}

func TestAStopDrainsCommitsAndLeavesTheGroup(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 2)
		m := join(t, b.Cluster, longDrain)
		begun := m.take(t, 2)[0]
		require.True(t, begun.Begin())

		go m.stop()
		awaitDraining(t, begun)
		require.NoError(t, begun.Context().Err())
		begun.Done()
		m.stop()

		groups, err := b.Admin().DescribeGroups(t.Context(), b.Prefix.Group(service))
		require.NoError(t, err)
		assert.Equal(t, "Empty", groups[b.Prefix.Group(service)].State)
		awaitCommit(t, b, 0, 1, false)
	})
}

func TestAMemberThatWasCutOffIsFencedAndRejoins(t *testing.T) {
	t.Parallel()
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 3)
		link := b.NewLink()
		first := join(t, link.Cluster)
		stale := first.take(t, 3)
		link.Cut()

		second := join(t, b.Cluster)
		consumer.DoneAll(second.take(t, 3))
		second.stop()
		produce(t, b, 0, 1)

		// Were this committed, it would take the group back to offset 1.
		stale[0].Done()
		link.Restore()
		assert.EqualValues(t, 3, receive(t, first.tasks).Offset)
		require.Error(t, stale[1].Context().Err())
		awaitCommit(t, b, 0, 3, false)
	})
}

func TestAStopDoesNotWaitForABrokerThatIsDown(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 2)
		link := b.NewLink()
		m := join(t, link.Cluster)
		tasks := m.take(t, 2)
		link.Cut()
		tasks[0].Done()

		began := time.Now()
		m.stop()
		assert.Less(t, time.Since(began), 10*time.Second, "in virtual time")
		require.Error(t, tasks[1].Context().Err())
	})
}
