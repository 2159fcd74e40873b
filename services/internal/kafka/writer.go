package kafka

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	// bufferBytes bounds the records that are not yet acknowledged.
	bufferBytes = 32 << 20
	// recordOverhead is what a buffered record takes in memory beside its content.
	recordOverhead = 256
)

// Writer produces records with acks=all. The services of a process share one.
type Writer struct {
	Cluster
	producer *producer
	ordered  *orderedProducers
	// buffer replaces the client's own buffer limit. A wait for that limit can be cancelled only through the record's
	// context, which would fail other callers' records too.
	buffer   *semaphore.Weighted
	deferred deferredRecords
	recent   recentBatches
	// sizeLimits is the layout that batch sizes come from. It allows for the largest event that may still be in the topics.
	sizeLimits atomic.Pointer[topics.Layout]
	// onDemand has an entry for each profile in Layout.OnDemand that lacked a topic at the start.
	onDemand map[string]*delayTopics
}

// NewWriter does not wait for the brokers.
func NewWriter(cluster Cluster) (*Writer, error) {
	w := &Writer{Cluster: cluster, buffer: semaphore.NewWeighted(bufferBytes), onDemand: map[string]*delayTopics{}}
	w.recent.endedAt = map[string]time.Time{}
	for _, name := range cluster.OnDemand {
		w.onDemand[name] = new(delayTopics)
	}
	w.sizeLimits.Store(&cluster.Layout)
	p, err := newProducer(func() (*kgo.Client, error) { return cluster.NewClient(w.producerOptions()...) })
	if err != nil {
		return nil, fmt.Errorf("set up the Kafka producer: %w", err)
	}
	w.producer, w.ordered = p, newOrderedProducers()
	return w, nil
}

// producerOptions leave the choice of a partition to the caller for the overflow topic, and for the manual ones.
func (w *Writer) producerOptions(manual ...string) []kgo.Opt {
	options := []kgo.Opt{
		kgo.RequiredAcks(kgo.AllISRAcks()),
		kgo.ProducerLinger(linger),
		kgo.RecordPartitioner(partitioner{events: w.Prefix.Events(), manual: append(manual, w.Prefix.Overflow())}),
		kgo.ProducerBatchMaxBytesFn(func(topic string) int32 { return int32(w.sizeLimits.Load().MaxBatchBytes(topic)) }),
		// Never reached before buffer is full.
		kgo.MaxBufferedRecords(bufferBytes),
		kgo.ProducerBatchCompression(w.Compression.codec()),
	}
	if w.MaxRequestBytes > 0 {
		options = append(options, kgo.BrokerMaxWriteBytes(int32(w.MaxRequestBytes)))
	}
	return options
}

func (w *Writer) client() *kgo.Client { return w.producer.first }

// Admin shares the writer's connections.
func (w *Writer) Admin() *kadm.Client { return kadm.NewClient(w.client()) }

// Close drops the records that are not yet acknowledged.
func (w *Writer) Close() {
	w.ordered.close()
	w.producer.close()
}

// Write returns once Kafka has all the records. If ctx ends first, they may still arrive.
func (w *Writer) Write(ctx context.Context, records ...*kgo.Record) error {
	batch := w.NewBatch(ctx)
	for _, record := range records {
		batch.Add(record)
	}
	return batch.Wait()
}
