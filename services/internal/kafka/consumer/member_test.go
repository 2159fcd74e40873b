package consumer_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

const (
	service = "tester"
	// tick is how often a test looks at the broker.
	tick = 20 * time.Millisecond
)

// member is a running loop on the deliveries topic that hands its tasks to the test.
type member struct {
	tasks chan *consumer.Task
	stop  func()
}

func join(t *testing.T, cluster kafka.Cluster, adjustments ...func(*consumer.Config)) *member {
	config := consumer.Config{
		Cluster:     cluster,
		Service:     service,
		Options:     []kgo.Opt{kgo.ConsumeTopics(cluster.Prefix.Deliveries())},
		PollRecords: 5,
		Window:      consumer.Window{Records: 10_000, Bytes: 1 << 20},
	}
	for _, adjust := range adjustments {
		adjust(&config)
	}
	m := &member{tasks: make(chan *consumer.Task, 10_000)}
	m.stop = kafkatest.Start(t, func(ctx context.Context) error {
		return consumer.Run(ctx, config, func(_ context.Context, tasks []*consumer.Task) {
			for _, task := range tasks {
				m.tasks <- task
			}
		})
	})
	return m
}

// longDrain gives begun tasks longer than any test waits.
func longDrain(config *consumer.Config) { config.Drain = 2 * kafkatest.Timeout }

// narrow gives a partition a share of ten records.
func narrow(config *consumer.Config) { config.Window.Records = 40 }

func (m *member) take(t *testing.T, count int) []*consumer.Task {
	t.Helper()
	tasks := make([]*consumer.Task, count)
	for i := range tasks {
		tasks[i] = receive(t, m.tasks)
	}
	return tasks
}

// takeByPartition takes count tasks of each of the two partitions.
func (m *member) takeByPartition(t *testing.T, count int) (tasks [2][]*consumer.Task) {
	t.Helper()
	for _, task := range m.take(t, 2*count) {
		tasks[task.Partition] = append(tasks[task.Partition], task)
	}
	return tasks
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(kafkatest.Timeout):
		require.FailNow(t, "waited in vain")
		panic("unreachable")
	}
}

func offsetsOf(tasks []*consumer.Task) []int64 {
	offsets := make([]int64, len(tasks))
	for i, task := range tasks {
		offsets[i] = task.Offset
	}
	return offsets
}

func produce(t *testing.T, b *kafkatest.Broker, partition int32, count int) {
	t.Helper()
	produceWith(t, b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner())), b, partition, count)
}

func produceWith(t *testing.T, client *kgo.Client, b *kafkatest.Broker, partition int32, count int) {
	t.Helper()
	records := make([]*kgo.Record, count)
	for i := range records {
		records[i] = &kgo.Record{Topic: b.Prefix.Deliveries(), Partition: partition, Value: make([]byte, 100)}
	}
	require.NoError(t, client.ProduceSync(t.Context(), records...).FirstErr())
}

// awaitCommit waits until the group's commit for the partition is offset, with a hint or without.
func awaitCommit(t *testing.T, b *kafkatest.Broker, partition int32, offset int64, hinted bool) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		commits, err := b.Admin().FetchOffsets(t.Context(), b.Prefix.Group(service))
		require.NoError(c, err)
		commit, found := commits.Lookup(b.Prefix.Deliveries(), partition)
		require.True(c, found)
		assert.Equal(c, offset, commit.At)
		assert.Equal(c, hinted, commit.Metadata != "")
	}, kafkatest.Timeout, tick)
}

// resetOffset moves the stopped group on partition 0, as an operator would.
func resetOffset(t *testing.T, b *kafkatest.Broker, offset int64, metadata string) {
	t.Helper()
	var offsets kadm.Offsets
	offsets.Add(kadm.Offset{Topic: b.Prefix.Deliveries(), At: offset, LeaderEpoch: -1, Metadata: metadata})
	require.NoError(t, b.Admin().CommitAllOffsets(t.Context(), b.Prefix.Group(service), offsets))
}
