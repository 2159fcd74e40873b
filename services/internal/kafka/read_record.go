package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// ErrRecordGone is the error of ReadRecord that trying again would not cure.
var ErrRecordGone = errors.New("cannot be read from Kafka any more")

// ReadRecord fetches one record on the writer's connections, because a consumer would connect anew for each.
func (w *Writer) ReadRecord(ctx context.Context, at topics.RecordPlace) (*kgo.Record, error) {
	record, err := w.fetchRecord(ctx, at)
	if refusal, ok := errors.AsType[*kerr.Error](err); ok && (!refusal.Retriable || errors.Is(refusal, kerr.UnknownTopicOrPartition)) {
		return nil, fmt.Errorf("the record at %s %w: %s", at, ErrRecordGone, refusal.Message)
	}
	// Another timestamp means that the topic was recreated.
	if err == nil && (record == nil || record.Offset != at.Offset || record.Timestamp.UnixMilli() != at.Millis) {
		return nil, fmt.Errorf("the record at %s %w: it was compacted or deleted", at, ErrRecordGone)
	}
	return record, err
}

// fetchRecord returns the first record from that place on, or nil if there is none.
func (w *Writer) fetchRecord(ctx context.Context, at topics.RecordPlace) (*kgo.Record, error) {
	listed, err := w.Admin().ListTopics(ctx, at.Topic)
	if err := errors.Join(err, listed.Error()); err != nil {
		return nil, err
	}
	partition, exists := listed[at.Topic].Partitions[at.Partition]
	if !exists {
		return nil, kerr.UnknownTopicOrPartition
	}
	wanted := kmsg.NewFetchRequestTopicPartition()
	// The broker returns the first batch whole, however low the limit.
	wanted.Partition, wanted.FetchOffset, wanted.PartitionMaxBytes = at.Partition, at.Offset, 1
	request := kmsg.NewPtrFetchRequest()
	request.Topics = []kmsg.FetchRequestTopic{{Topic: at.Topic, TopicID: listed[at.Topic].ID, Partitions: []kmsg.FetchRequestTopicPartition{wanted}}}
	response, err := request.RequestWith(ctx, w.client().Broker(int(partition.Leader)))
	if err != nil {
		return nil, err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return nil, errors.Join(errors.New("the broker's response lacks the partition"), kerr.ErrorForCode(response.ErrorCode))
	}
	decompressor := w.NewDecompressor()
	options := kgo.ProcessFetchPartitionOpts{Topic: at.Topic, Partition: at.Partition, Offset: at.Offset}
	fetched, _ := kgo.ProcessFetchPartition(options, &response.Topics[0].Partitions[0], decompressor, nil)
	if fetched.Err != nil || len(fetched.Records) == 0 {
		return nil, fetched.Err
	}
	return decompressor.NewReader().Read(fetched.Records[0]), nil
}
