package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventpartition"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

type inOrderKey struct{}

var inOrder = context.WithValue(context.Background(), inOrderKey{}, true)

// InOrder marks a record of the events, overflow or deliveries topic. Marked records first appear in a partition in the order in
// which they were added to the writer's batches, even if Kafka refuses one. In the events topic, the key decides the partition. In
// the others, record.Partition does, modulo the number of partitions.
func InOrder(record *kgo.Record) *kgo.Record {
	record.Context = inOrder
	return record
}

func isInOrder(record *kgo.Record) bool { return record.Context == inOrder }

func (w *Writer) laneOf(record *kgo.Record) int32 {
	if record.Topic == w.Prefix.Events() {
		return partitionOfKey(record.Key, eventpartition.Keyed)
	}
	return record.Partition
}

// DeliveryRecordFor returns the record of a delivery to e, which is nil if it was deleted. An ordered endpoint's deliveries go to
// its fixed partition, in order.
func (w *Writer) DeliveryRecordFor(e *endpoint.Endpoint, d *hookferryv1.Delivery) *kgo.Record {
	record := w.Prefix.DeliveryRecord(d)
	if e == nil || !e.Ordered {
		return record
	}
	record.Partition = e.Partition
	return InOrder(record)
}

// EventRecord returns the record that publishes e. Events with one ordering key go to one partition, in order.
func (w *Writer) EventRecord(e *hookferryv1.Event) *kgo.Record {
	record := w.Prefix.EventRecord(e)
	if e.GetOrderingKey() == "" {
		return record
	}
	record.Key = []byte(e.GetOrderingKey())
	return InOrder(record)
}
