package kafka

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
)

// DeliveryPartitions asks how many partitions the deliveries topic has.
func (w *Writer) DeliveryPartitions(ctx context.Context) (int, error) {
	topic := w.Prefix.Deliveries()
	details, err := w.Admin().ListTopics(ctx, topic)
	if err = cmp.Or(err, details.Error()); err != nil {
		return 0, fmt.Errorf("count the partitions of %s: %w", topic, err)
	}
	if len(details[topic].Partitions) == 0 {
		return 0, fmt.Errorf("%s has no partitions yet", topic)
	}
	return len(details[topic].Partitions), nil
}

// EndpointPartition returns the partition that a Writer chooses by an endpoint's id, in a topic with that many partitions.
func EndpointPartition(endpointID string, partitions int) int32 {
	return partitionOfKey([]byte(endpointID), partitions)
}

func partitionOfKey(key []byte, partitions int) int32 {
	return int32(kgo.StickyKeyPartitioner(nil).ForTopic("").Partition(&kgo.Record{Key: key}, partitions))
}
