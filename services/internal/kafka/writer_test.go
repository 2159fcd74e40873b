package kafka_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAWriterUsesAnAddedPartitionWithinSeconds(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		topic := b.Prefix.Deliveries()
		require.NoError(t, b.Write(t.Context(), recordOf(topic, "before")))
		time.Sleep(time.Minute)
		added, err := kadm.NewClient(b.Client(t)).CreatePartitions(t.Context(), 1, topic)
		require.NoError(t, errors.Join(err, added.Error()))
		time.Sleep(6 * time.Second)

		for i := range 20 {
			require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: topic, Key: []byte(strconv.Itoa(i))}))
		}
		assert.Positive(t, b.Fake.PartitionInfo(topic, 2).HighWatermark)
	})
}
