package kafka_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAnEndpointsPartitionIsWhereItsDeliveriesGo(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		partitions, err := b.DeliveryPartitions(t.Context())
		require.NoError(t, err)
		require.Greater(t, partitions, 1)
		records := make([]*kgo.Record, 50)
		for i := range records {
			records[i] = &kgo.Record{Topic: b.Prefix.Deliveries(), Key: []byte("ep_" + strconv.Itoa(i))}
		}
		require.NoError(t, b.Write(t.Context(), records...))
		for _, record := range b.Read(t, b.Prefix.Deliveries(), len(records)) {
			assert.Equal(t, record.Partition, kafka.EndpointPartition(string(record.Key), partitions))
		}
	})
}
