package kafka_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

// countRequests connects the writer, lets it fall quiet, and counts its produce requests from then on.
func countRequests(t *testing.T, b *kafkatest.Broker) *atomic.Int32 {
	t.Helper()
	require.NoError(t, b.Write(t.Context(), recordOf(b.Prefix.Log(), "first")))
	time.Sleep(time.Second)
	var requests atomic.Int32
	b.Fake.ControlKey(int16(kmsg.Produce), func(kmsg.Request) (kmsg.Response, error, bool) {
		requests.Add(1)
		return nil, nil, false
	})
	return &requests
}

func TestARecordLingersOnlyWhileOthersKeepComing(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		requests := countRequests(t, b)
		for range 10 {
			batch := b.NewBatch(t.Context())
			batch.Add(recordOf(b.Prefix.Log(), "next"))
			batch.Then(func() {})
			synctest.Wait()
			require.EqualValues(t, 1, requests.Load(), "the first goes at once")
		}
		time.Sleep(time.Second)
		assert.EqualValues(t, 2, requests.Load())
		assert.Len(t, b.Read(t, b.Prefix.Log(), 11), 11)
	})
}

func TestOneServicesRecordDoesNotMakeTheNextServicesLinger(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		require.NoError(t, b.Write(t.Context(), recordOf(b.Prefix.Events(), "first")))
		requests := countRequests(t, b)
		for _, topic := range []string{b.Prefix.Events(), b.Prefix.Log()} {
			batch := b.NewBatch(t.Context())
			batch.Add(recordOf(topic, "next"))
			batch.Then(func() {})
			synctest.Wait()
		}
		assert.EqualValues(t, 2, requests.Load())
	})
}

func TestDeferredRecordsShareRequests(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		requests := countRequests(t, b)
		var acknowledged atomic.Int32
		add := func(pinnedBytes int) {
			batch := b.NewBatch(t.Context())
			batch.AddDeferred(recordOf(b.Prefix.Log(), "entry"), pinnedBytes)
			batch.Then(func() { acknowledged.Add(1) })
			time.Sleep(10 * time.Millisecond)
		}
		add(0)
		assert.EqualValues(t, 1, acknowledged.Load(), "a lone one is not held")
		add(0)
		assert.EqualValues(t, 1, acknowledged.Load(), "a held one is not acknowledged")
		add(1 << 20)
		assert.EqualValues(t, 3, acknowledged.Load(), "one that pins much memory is not held")

		for range 97 {
			add(0)
		}
		time.Sleep(250 * time.Millisecond)
		assert.EqualValues(t, 100, acknowledged.Load())
		assert.LessOrEqual(t, requests.Load(), int32(8))
		assert.Len(t, b.Read(t, b.Prefix.Log(), 101), 101)
	})
}
