package kafka

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/internal/eventpartition"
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

// countPartitions asks a broker, because the client's metadata may be seconds old.
func (w *Writer) countPartitions(ctx context.Context, topic string) (int32, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &topic}}
	response, err := request.RequestWith(ctx, w.client())
	if err != nil {
		return 0, err
	}
	for _, found := range response.Topics {
		if err := kerr.ErrorForCode(found.ErrorCode); err != nil || len(found.Partitions) > 0 {
			return int32(len(found.Partitions)), err
		}
	}
	return 0, kerr.UnknownTopicOrPartition
}

// EndpointPartition returns the partition that a Writer chooses by an endpoint's id, in a topic with that many partitions.
func EndpointPartition(endpointID string, partitions int) int32 {
	return partitionOfKey([]byte(endpointID), partitions)
}

func partitionOfKey(key []byte, partitions int) int32 {
	return int32(kgo.StickyKeyPartitioner(nil).ForTopic("").Partition(&kgo.Record{Key: key}, partitions))
}

// partitioner is the client's default for the topics that it does not name.
type partitioner struct {
	events string
	manual []string
}

func (p partitioner) ForTopic(topic string) kgo.TopicPartitioner {
	switch {
	case topic == p.events:
		return eventpartition.Partitioner{}.ForTopic(topic)
	case slices.Contains(p.manual, topic):
		return kgo.ManualPartitioner().ForTopic(topic)
	}
	return kgo.UniformBytesPartitioner(64<<10, true, true, nil).ForTopic(topic)
}
