package control

import (
	"context"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

func TestAKeyNeverDropsAnEventThatKafkaDidNotGet(t *testing.T) {
	b, server := kafkatest.Fake(t), miniredis.RunT(t)
	redisStore, err := redis.Open("redis://"+server.Addr(), "test")
	require.NoError(t, err)
	defer redisStore.Close()
	c := &Events{kafka: b.Writer, redis: redisStore, log: b.Log}
	request := Publication{IdempotencyKey: "k", Messages: []event.Message{event.FromRequest(nil, []byte(`{"tenant": "a", "type": "b", "data": 1}`))}}
	publish := func(wantRecords int64) string {
		t.Helper()
		results, err := c.PublishAll(t.Context(), request)
		require.NoError(t, err)
		partitions := b.Fake.PartitionInfos(b.Prefix.Events())
		require.Equal(t, wantRecords, partitions[0].HighWatermark+partitions[1].HighWatermark)
		return results[0].ID
	}

	refusing, cancel := context.WithCancel(t.Context())
	defer cancel()
	b.Fake.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		cancel()
		return refuseAll(request.(*kmsg.ProduceRequest)), nil, true
	})
	_, err = c.PublishAll(refusing, request)
	require.ErrorIs(t, err, errKafkaDown)
	require.Empty(t, server.Keys())

	id := publish(1)
	server.FastForward(24*time.Hour - time.Second)
	assert.Equal(t, id, publish(1))
	server.FastForward(time.Second)
	assert.Equal(t, id, publish(2))
	server.SetError("down")
	assert.Equal(t, id, publish(3))
}

func TestAReceiptTakesAListAsASet(t *testing.T) {
	receiptOf := func(members string) receipt {
		e, err := event.ParseJSON([]byte(`{"type": "b", "data": 1, ` + members + `}`))
		require.NoError(t, err)
		r, err := receiptFor(Publication{IdempotencyKey: "k"}, []*hookferryv1.Event{e})
		require.NoError(t, err)
		return *r
	}
	list := receiptOf(`"tenant": ["a", "b"]`)
	assert.Equal(t, list, receiptOf(`"tenant": ["b", "a", "b"]`))
	for _, other := range []string{`["a", "c"]`, `"a"`, `"*"`} {
		assert.NotEqual(t, list.name, receiptOf(`"tenant": `+other).name, other)
	}
	versioned := receiptOf(`"tenant": ["a", "b"], "payload_version": "v2"`)
	assert.Equal(t, list.name, versioned.name)
	assert.NotEqual(t, list.fingerprint, versioned.fingerprint)
}

func refuseAll(request *kmsg.ProduceRequest) kmsg.Response {
	response := request.ResponseKind().(*kmsg.ProduceResponse)
	for _, topic := range request.Topics {
		refused := kmsg.ProduceResponseTopic{Topic: topic.Topic, TopicID: topic.TopicID}
		for _, partition := range topic.Partitions {
			failure := kmsg.ProduceResponseTopicPartition{Partition: partition.Partition, ErrorCode: kerr.InvalidRecord.Code}
			refused.Partitions = append(refused.Partitions, failure)
		}
		response.Topics = append(response.Topics, refused)
	}
	return response
}
