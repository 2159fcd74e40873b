package consumer_test

import (
	"bytes"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// produceBatch writes the records to partition 0 in as few batches as it can.
func produceBatch(t *testing.T, b *kafkatest.Broker, codec kgo.CompressionCodec, records ...*kgo.Record) {
	t.Helper()
	client := b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.DefaultProduceTopic(b.Prefix.Deliveries()),
		kgo.ProducerBatchCompression(codec), kgo.ProducerBatchMaxBytes(64<<20), kgo.ManualFlushing(), kgo.MaxBufferedRecords(len(records)))
	for _, record := range records {
		client.Produce(t.Context(), record, func(_ *kgo.Record, err error) { assert.NoError(t, err) })
	}
	require.NoError(t, client.Flush(t.Context()))
}

func repetitive(number, size int) *kgo.Record {
	name := []byte(strconv.Itoa(number))
	return &kgo.Record{Key: name, Value: bytes.Repeat(name[:1], size), Headers: []kgo.RecordHeader{{Key: "number", Value: name}}}
}

func TestABatchThatExpandsIsHandedOutAsTheWindowHasRoom(t *testing.T) {
	for name, codec := range map[string]kgo.CompressionCodec{
		"gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(), "lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
	} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
				const count, size = 30, 100 << 10
				var records []*kgo.Record
				for number := range count {
					records = append(records, repetitive(number, size))
				}
				produceBatch(t, b, codec, records...)
				produceBatch(t, b, kgo.NoCompression(), repetitive(count, size))
				// In the middle of the batch.
				resetOffset(t, b, 1, "")

				m := join(t, b.Cluster, func(config *consumer.Config) { config.Window.Bytes = 4 * size })
				for number := 1; number <= count; number++ {
					task, want := receive(t, m.tasks), repetitive(number, size)
					assert.EqualValues(t, number, task.Offset)
					assert.Equal(t, want.Key, task.Key)
					assert.Equal(t, want.Headers, task.Headers)
					assert.True(t, bytes.Equal(want.Value, task.Value))
					if number == 1 {
						produce(t, b, 1, 1)
						require.EqualValues(t, 1, receive(t, m.tasks).Partition, "the full partition gave more")
					}
					task.Done()
				}
				awaitCommit(t, b, 0, count+1, false)
			})
		})
	}
}

func TestARecordTooLargeForADeadLetterIsCutShort(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		produceBatch(t, b, kgo.ZstdCompression(), repetitive(0, 40<<20), repetitive(1, 10))
		m := join(t, b.Cluster)
		huge := receive(t, m.tasks)
		assert.InDelta(t, b.MaxDeadBytes(), len(huge.Value), 100)
		assert.True(t, topics.DecodeDeadLetter(b.DeadRecord(huge.Record, assert.AnError)).Truncated)
		huge.Done()
		assert.Equal(t, "1111111111", string(receive(t, m.tasks).Value))
	})
}

func TestNoRecordIsLostWhenAFetchHasTooManyToTakeAtOnce(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const batches, each = 3, 60_000
		for range batches {
			records := make([]*kgo.Record, each)
			for i := range records {
				records[i] = &kgo.Record{Value: make([]byte, 50)}
			}
			produceBatch(t, b, kgo.ZstdCompression(), records...)
		}
		m := join(t, b.Cluster, func(config *consumer.Config) { config.PollRecords = 1000 })
		for offset := range int64(batches * each) {
			task := <-m.tasks
			if task.Offset != offset || len(task.Value) != 50 {
				t.Fatalf("offset %d with %d bytes came in the place of %d", task.Offset, len(task.Value), offset)
			}
			task.Done()
		}
	})
}

func TestACheckpointReachesTheNextOwnerOfItsRecordAlone(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		produce(t, b, 0, 4)
		first := join(t, b.Cluster)
		tasks := first.take(t, 4)
		tasks[0].Checkpoint("half: way")
		tasks[1].Done()
		tasks[3].Checkpoint("begun")
		first.stop()

		tasks = join(t, b.Cluster).take(t, 3)
		assert.Equal(t, []int64{0, 2, 3}, offsetsOf(tasks))
		assert.Equal(t, "half: way", tasks[0].Checkpointed())
		assert.Empty(t, tasks[1].Checkpointed())
		assert.Equal(t, "begun", tasks[2].Checkpointed())
		consumer.DoneAll(tasks)
		awaitCommit(t, b, 0, 4, false)
	})
}

func committedProgress(t *testing.T, b *kafkatest.Broker) consumer.Progress {
	t.Helper()
	commits, err := b.Admin().FetchOffsets(t.Context(), b.Prefix.Group(service))
	require.NoError(t, err)
	commit, _ := commits.Lookup(b.Prefix.Deliveries(), 0)
	return consumer.ProgressOf(commit.At, commit.Metadata)
}

func TestAServiceThatIsBehindReportsOnlyWhatIsFinished(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		var behind atomic.Bool
		behind.Store(true)
		produceBatch(t, b, kgo.NoCompression(), topics.Watch(repetitive(0, 1)), topics.Watch(repetitive(1, 1)))
		tasks := join(t, b.Cluster, func(config *consumer.Config) { config.Behind = behind.Load }).take(t, 2)
		tasks[1].Done()
		time.Sleep(50 * time.Millisecond)
		assert.True(t, committedProgress(t, b).Finished(1))
		assert.False(t, committedProgress(t, b).Read(0))

		behind.Store(false)
		time.Sleep(2 * time.Second)
		assert.True(t, committedProgress(t, b).Read(0), "though no task has moved")
	})
}

func TestAProducerThatWatchesSoonLearnsWhatIsReadAndFinished(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		progress := func() consumer.Progress { return committedProgress(t, b) }
		produceBatch(t, b, kgo.NoCompression(), topics.Watch(repetitive(0, 1)), topics.Watch(repetitive(1, 1)), topics.Watch(repetitive(2, 1)))
		tasks := join(t, b.Cluster).take(t, 3)
		time.Sleep(50 * time.Millisecond)
		assert.True(t, progress().Read(2))
		assert.False(t, progress().Read(3))
		assert.False(t, progress().Finished(2))

		for _, offset := range []int64{1, 2} {
			tasks[offset].Done()
			time.Sleep(50 * time.Millisecond)
			assert.True(t, progress().Finished(offset))
			assert.False(t, progress().Finished(0))
		}
	})
}
