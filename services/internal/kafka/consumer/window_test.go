package consumer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAHangingRecordDoesNotStopItsPartition(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 100)
		m := join(t, b.Cluster, narrow)
		hanging := receive(t, m.tasks)
		for offset := int64(1); offset < 100; offset++ {
			task := receive(t, m.tasks)
			assert.Equal(t, offset, task.Offset)
			task.Done()
		}
		awaitCommit(t, b, 0, 0, true)

		hanging.Done()
		awaitCommit(t, b, 0, 100, false)
	})
}

func TestAFullPartitionWaitsWhileOthersGoOn(t *testing.T) {
	for name, window := range map[string]consumer.Window{
		"records": {Records: 40, Bytes: 1 << 20},
		"bytes":   {Records: 1 << 20, Bytes: 40 * 132},
	} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
				produce(t, b, 0, 100)
				m := join(t, b.Cluster, func(config *consumer.Config) { config.Window = window })
				held := m.take(t, 10)
				time.Sleep(30 * time.Second)
				assert.Empty(t, m.tasks)

				produce(t, b, 1, 1)
				assert.EqualValues(t, 1, receive(t, m.tasks).Partition)

				consumer.DoneAll(held)
				assert.EqualValues(t, 10, receive(t, m.tasks).Offset)
			})
		})
	}
}

func TestOnePartitionsFetchErrorDropsNoOthersRecords(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 3)
		produce(t, b, 1, 3)
		fault := b.Fake.Fault(kfake.Fault{
			Keys: []kmsg.Key{kmsg.Fetch}, Partitions: []int32{0}, Err: kerr.TopicAuthorizationFailed, Count: 5,
		})

		for _, tasks := range join(t, b.Cluster).takeByPartition(t, 3) {
			assert.Equal(t, []int64{0, 1, 2}, offsetsOf(tasks))
		}
		assert.Equal(t, 5, fault.Hits())
	})
}
