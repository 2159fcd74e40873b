package kafka

import (
	"context"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventpartition"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/background"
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

func (w *Writer) shardOf(record *kgo.Record) int32 {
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

// orderedProducers starts a topic's producer at its first record, so that an installation without ordered endpoints has none.
type orderedProducers struct {
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	byTopic map[string]*orderedProducer
}

func newOrderedProducers() *orderedProducers {
	all := &orderedProducers{byTopic: map[string]*orderedProducer{}}
	all.ctx, all.stop = context.WithCancel(context.Background())
	return all
}

func (all *orderedProducers) add(r *orderedRecord) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.ctx.Err() != nil {
		return
	}
	p := all.byTopic[r.Topic]
	if p == nil {
		p = &orderedProducer{writer: r.batch.writer, topic: r.Topic, added: make(chan struct{}, 1)}
		p.pausedUntil, p.stalled = map[int32]time.Time{}, map[int32]*orderedRecord{}
		all.byTopic[r.Topic] = p
		all.running.Go(func() { p.run(all.ctx) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, r)
	background.Signal(p.added)
}

func (all *orderedProducers) close() {
	all.mu.Lock()
	all.stop()
	all.mu.Unlock()
	all.running.Wait()
}
