package producer_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/producer"
)

func TestAnOrderingKeyHasThePartitionThatItHadAmongSix(t *testing.T) {
	kafka := startKafka(t, kfake.SeedTopics(11, "grown.events"))
	p, usual := connect(t, kafka, producer.Config{TopicPrefix: "grown"}), kgo.StickyKeyPartitioner(nil).ForTopic("")
	var want [6]int64
	for i := range 30 {
		key := strconv.Itoa(i)
		_, err := p.Publish(t.Context(), producer.Event{Tenant: "t" + key, Type: "paid", Data: []byte("1"), OrderingKey: key})
		require.NoError(t, err)
		partition := usual.Partition(&kgo.Record{Key: []byte(key)}, len(want))
		want[partition]++
		require.Equal(t, want[partition], kafka.PartitionInfo("grown.events", int32(partition)).HighWatermark)
	}
}
