package kafka_test

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/internal/eventpartition"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestNoRecordPassesARefusedOneInItsPartition(t *testing.T) {
	// The client itself refuses the second size.
	for name, size := range map[string]int{"by the broker": 10_000, "by the client": 3 << 20} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
				topic := b.Prefix.Deliveries()
				limit := func(bytes string) {
					_, err := b.Admin().AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}, topic)
					require.NoError(t, err)
				}
				record := func(partition int32, key string, size int) *kgo.Record {
					value := make([]byte, size)
					_, _ = rand.Read(value)
					return kafka.InOrder(&kgo.Record{Topic: topic, Partition: partition, Key: []byte(key), Value: value})
				}
				limit("1000")
				batch := b.NewBatch(t.Context())
				batch.Add(record(0, "0", size))
				for i := range 5 {
					batch.Add(record(0, strconv.Itoa(i+1), 1))
					require.NoError(t, b.Write(t.Context(), record(1, "elsewhere", 1)))
					time.Sleep(700 * time.Millisecond)
				}
				require.Zero(t, b.Fake.PartitionInfo(topic, 0).HighWatermark)
				if size > b.MinBatchBytes() {
					return
				}
				limit("100000")
				require.NoError(t, batch.Wait())
				keys := ""
				for _, got := range b.Read(t, topic, 11) {
					if got.Partition == 0 {
						keys += string(got.Key)
					}
				}
				assert.Equal(t, "012345", keys)
			})
		})
	}
}

func partitionOf(t *testing.T, b *kafkatest.Broker, record *kgo.Record) (partition int32) {
	t.Helper()
	batch := b.NewBatch(t.Context())
	batch.AddThen(record, func(written *kgo.Record) { partition = written.Partition })
	require.NoError(t, batch.Wait())
	return partition
}

func growTo(t *testing.T, b *kafkatest.Broker, topic string, partitions int) {
	t.Helper()
	grown, err := b.Admin().UpdatePartitions(t.Context(), partitions, topic)
	require.NoError(t, err)
	require.NoError(t, grown.Error())
}

func TestAnOrderedEndpointsPartitionIsNotTakenFromStaleMetadata(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		to := func(partition int32) int32 {
			return partitionOf(t, b, b.DeliveryRecordFor(&endpoint.Endpoint{Ordered: true, Partition: partition}, &hookferryv1.Delivery{}))
		}
		assert.EqualValues(t, 1, to(1))
		assert.EqualValues(t, 1, to(5), "the topic has two partitions")
		growTo(t, b, b.Prefix.Deliveries(), 5)
		assert.EqualValues(t, 4, to(4))
		assert.EqualValues(t, 1, to(1))
	})
}

func TestAddingPartitionsMovesNoOrderingKey(t *testing.T) {
	require.Equal(t, topics.DefaultPartitions, eventpartition.Keyed)
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		usual := kgo.StickyKeyPartitioner(nil).ForTopic("")
		for _, partitions := range []int{topics.DefaultPartitions, 11} {
			growTo(t, b, b.Prefix.Events(), partitions)
			time.Sleep(10 * time.Second)
			for i := range 30 {
				record := b.EventRecord(&hookferryv1.Event{Tenant: rand.Text(), OrderingKey: strconv.Itoa(i)})
				assert.EqualValues(t, usual.Partition(record, topics.DefaultPartitions), partitionOf(t, b, record))
			}
		}
	})
}

func TestAPartitionWithoutALeaderHoldsUpOnlyItsOwnRecords(t *testing.T) {
	for name, recordFor := range map[string]func(b *kafkatest.Broker, partition int32) *kgo.Record{
		"deliveries": func(b *kafkatest.Broker, partition int32) *kgo.Record {
			return b.DeliveryRecordFor(&endpoint.Endpoint{Ordered: true, Partition: partition}, &hookferryv1.Delivery{})
		},
		"events": func(b *kafkatest.Broker, partition int32) *kgo.Record {
			for i := 0; ; i++ {
				if key := strconv.Itoa(i); kafka.EndpointPartition(key, eventpartition.Keyed) == partition {
					return b.EventRecord(&hookferryv1.Event{OrderingKey: key})
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
				topic := recordFor(b, 0).Topic
				growTo(t, b, topic, eventpartition.Keyed)
				restore := takeLeader(b, 0)
				stuck, offsets := b.NewBatch(t.Context()), make([]int64, 4)
				for i := range offsets {
					stuck.AddThen(recordFor(b, 0), func(written *kgo.Record) { offsets[i] = written.Offset })
					ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
					require.NoError(t, b.Write(ctx, recordFor(b, 1)))
					cancel()
					time.Sleep(time.Second)
				}
				require.Zero(t, b.Fake.PartitionInfo(topic, 0).HighWatermark)
				restore()
				require.NoError(t, stuck.Wait())
				assert.Equal(t, []int64{0, 1, 2, 3}, offsets)
			})
		})
	}
}

func TestAClientThatIsSlowToConnectIsKept(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		var clients atomic.Int32
		b.Fake.ControlKey(kmsg.InitProducerID.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
			clients.Add(1)
			b.Fake.SleepControl(func() { time.Sleep(2 * time.Second) })
			return nil, nil, false
		})
		for range 10 {
			require.NoError(t, b.Write(t.Context(), b.EventRecord(&hookferryv1.Event{OrderingKey: "k"})))
		}
		assert.LessOrEqual(t, clients.Load(), int32(2))
	})
}

// takeLeader makes the broker deny that it leads that partition of any topic.
func takeLeader(b *kafkatest.Broker, partition int32) (restore func()) {
	return b.Fake.Fault(kfake.Fault{
		Keys: []kmsg.Key{kmsg.Produce}, Partitions: []int32{partition}, Err: kerr.NotLeaderForPartition, Count: -1,
	}).Remove
}
