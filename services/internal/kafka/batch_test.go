package kafka_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func recordOf(topic, value string) *kgo.Record {
	return &kgo.Record{Topic: topic, Key: []byte("key"), Value: []byte(value)}
}

// noise does not compress, so it is as large in a batch as it is here.
func noise(size int) []byte {
	value := make([]byte, size)
	rand.Read(value)
	return value
}

// cutOff returns a writer that has worked, and has then lost the broker.
func cutOff(t *testing.T, b *kafkatest.Broker) (*kafka.Writer, *kafkatest.Link) {
	t.Helper()
	link := b.NewLink()
	writer, err := kafka.NewWriter(link.Cluster)
	require.NoError(t, err)
	t.Cleanup(writer.Close)
	require.NoError(t, writer.Write(t.Context(), recordOf(b.Prefix.Log(), "before")))
	link.Cut()
	return writer, link
}

func TestABatchIsAcknowledgedOnlyWithItsLastRecord(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		refusal := b.Fake.Fault(kfake.Fault{
			Keys: []kmsg.Key{kmsg.Produce}, Topic: b.Prefix.Log(), Err: kerr.TopicAuthorizationFailed, Count: -1,
		})
		refused := recordOf(b.Prefix.Log(), "refused")
		refused.Headers = []kgo.RecordHeader{{Key: "name", Value: []byte("value")}}
		var acknowledged atomic.Int32
		batch := b.NewBatch(t.Context())
		batch.Add(recordOf(b.Prefix.Deliveries(), "accepted"))
		batch.Add(refused)
		batch.Then(func() { acknowledged.Add(1) })

		time.Sleep(time.Minute)
		assert.Zero(t, acknowledged.Load())

		refusal.Remove()
		time.Sleep(time.Minute)
		assert.EqualValues(t, 1, acknowledged.Load())
		stored := b.Read(t, b.Prefix.Log(), 1)[0]
		assert.Equal(t, refused.Key, stored.Key)
		assert.Equal(t, refused.Value, stored.Value)
		assert.Equal(t, refused.Headers, stored.Headers)
	})
}

func TestWritesWaitForAllReplicas(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		withAllAcks := b.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Observe: true, When: func(request kmsg.Request) bool {
			return request.(*kmsg.ProduceRequest).Acks == -1
		}})
		require.NoError(t, b.Write(t.Context()), "an empty batch has nothing to wait for")
		require.NoError(t, b.Write(t.Context(), recordOf(b.Prefix.Log(), "value")))
		assert.Equal(t, 1, withAllAcks.Hits())
	})
}

func TestOneCallerGivingUpFailsNoOther(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		writer, link := cutOff(t, b)
		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, writer.Write(short, recordOf(b.Prefix.Log(), "short")), context.DeadlineExceeded)

		time.AfterFunc(10*time.Minute, link.Restore)
		require.NoError(t, writer.Write(t.Context(), recordOf(b.Prefix.Log(), "waited")))
		assert.Equal(t, "waited", string(b.Read(t, b.Prefix.Log(), 3)[2].Value))
	})
}

func TestAFullBufferHoldsCallersBack(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		writer, link := cutOff(t, b)
		value := make([]byte, 1<<20)
		var added atomic.Int32
		written := make(chan error)
		go func() {
			batch := writer.NewBatch(t.Context())
			for range 40 {
				batch.Add(&kgo.Record{Topic: b.Prefix.Log(), Value: value})
				added.Add(1)
			}
			written <- batch.Wait()
		}()
		synctest.Wait()
		assert.EqualValues(t, 31, added.Load())

		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, writer.Write(short, recordOf(b.Prefix.Log(), "short")), context.DeadlineExceeded)

		link.Restore()
		require.NoError(t, <-written)
	})
}

func TestTheLargestEventFitsEveryTopic(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		ctx, cancel := context.WithTimeout(t.Context(), kafkatest.Timeout)
		defer cancel()
		value := noise(b.MaxEventBytes + 4096)
		for _, topic := range []string{b.Prefix.Events(), b.Prefix.Deliveries(), b.Prefix.Log(), b.Prefix.Retry(2, 10*time.Second)} {
			require.NoError(t, b.Write(ctx, &kgo.Record{Topic: topic, Value: value}), topic)
			assert.True(t, bytes.Equal(value, b.Read(t, topic, 1)[0].Value), topic)
		}
	})
}

func TestARecordOfAnySizeBecomesADeadLetter(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		ctx, cancel := context.WithTimeout(t.Context(), kafkatest.Timeout)
		defer cancel()
		value := noise(b.MaxDeadBytes())
		batch := b.NewBatch(ctx)
		batch.AddDeadLetter(&kgo.Record{Offset: 0, Value: value[:len(value)-65<<10]}, errors.New("too large"))
		batch.AddDeadLetter(&kgo.Record{Offset: 1, Value: value}, errors.New("too large"))
		require.NoError(t, batch.Wait())

		truncated := map[int64]bool{}
		for _, record := range b.Read(t, b.Prefix.Dead(), 2) {
			letter := topics.DecodeDeadLetter(record)
			truncated[letter.Offset] = letter.Truncated
		}
		assert.Equal(t, map[int64]bool{0: false, 1: true}, truncated)
	})
}
