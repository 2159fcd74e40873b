package kafka

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// retryDelay is the wait before a record that Kafka rejected is produced again.
const retryDelay = time.Second

var deadLetters = promauto.NewCounter(prometheus.CounterOpts{
	Name: "hookferry_dead_letters_total",
	Help: "Records that could not be used and were copied to the dead topic.",
})

// Batch is a set of records whose acknowledgements are awaited together. A record that Kafka rejects is retried until the
// context ends. Giving up would lose the record, and an operator can fix the cause, such as a missing permission.
type Batch struct {
	writer *Writer
	ctx    context.Context
	// outstanding counts the unacknowledged records, and one more until Then is called.
	outstanding atomic.Int64
	then        func()
	// firstImmediate is the first record that is not deferred, if there is one.
	firstImmediate atomic.Pointer[kgo.Record]
}

// NewBatch starts a batch, to be ended with Then or Wait.
func (w *Writer) NewBatch(ctx context.Context) *Batch {
	batch := &Batch{writer: w, ctx: ctx}
	batch.outstanding.Store(1)
	return batch
}

// Add produces record asynchronously. It blocks while the writer's buffer is full.
func (b *Batch) Add(record *kgo.Record) { b.AddThen(record, nil) }

// AddThen is Add with a callback. Once Kafka has the record, written gets it with its partition and offset. written must not
// block.
func (b *Batch) AddThen(record *kgo.Record, written func(*kgo.Record)) {
	b.outstanding.Add(1)
	if !isInOrder(record) {
		b.firstImmediate.CompareAndSwap(nil, record)
		b.produce(record, written)
	} else if weight, ok := b.reserve(record); ok {
		b.writer.ordered.add(&orderedRecord{Record: record, shard: b.writer.shardOf(record), batch: b, weight: weight, written: written})
	}
}

// AddDeferred is Add for a record that nobody waits for, such as a log entry. It is delayed for a moment, to share a request
// with others. pinnedBytes is what else stays in memory until Kafka has it.
func (b *Batch) AddDeferred(record *kgo.Record, pinnedBytes int) {
	b.outstanding.Add(1)
	if weight, ok := b.reserve(record); ok {
		b.writer.deferred.add(func() { b.send(record, weight, nil) }, int(weight)+pinnedBytes)
	}
}

// AddDeadLetter copies a record that cannot be used to the dead topic.
func (b *Batch) AddDeadLetter(source *kgo.Record, reason error) {
	deadLetters.Inc()
	b.writer.Log.Warn("dead letter", "topic", source.Topic, "partition", source.Partition, "offset", source.Offset,
		"reason", topics.MaskHeaderValues(reason.Error(), source.Headers))
	b.Add(b.writer.DeadRecord(source, reason))
}

// Then calls acknowledged, which must not block, once Kafka has every record. If
// the context ends first, it may never be called.
func (b *Batch) Then(acknowledged func()) {
	if first := b.firstImmediate.Swap(nil); first != nil {
		b.writer.skipLingerIfQuiet(first.Topic)
	}
	b.then = acknowledged
	b.doneOne()
}

// Wait returns once Kafka has every record, or the context ends.
func (b *Batch) Wait() error {
	acknowledged := make(chan struct{})
	b.Then(func() { close(acknowledged) })
	select {
	case <-acknowledged:
		return nil
	case <-b.ctx.Done():
		return b.ctx.Err()
	}
}

func (b *Batch) produce(record *kgo.Record, written func(*kgo.Record)) {
	if weight, ok := b.reserve(record); ok {
		b.send(record, weight, written)
	}
}

// reserve waits for room in the writer's buffer. It returns false if the context ends first.
func (b *Batch) reserve(record *kgo.Record) (weight int64, ok bool) {
	weight = int64(min(topics.RecordBytes(record)+recordOverhead, bufferBytes))
	return weight, b.writer.buffer.Acquire(b.ctx, weight) == nil
}

func (b *Batch) send(record *kgo.Record, weight int64, written func(*kgo.Record)) {
	client := b.writer.producer.current.Load()
	// Not b.ctx: cancelling one record fails all that is buffered for its partition.
	client.Produce(context.Background(), record, func(_ *kgo.Record, err error) {
		if err == nil {
			b.acknowledge(record, weight, written)
			return
		}
		b.writer.buffer.Release(weight)
		if errors.Is(err, kerr.UnknownTopicID) {
			go b.writer.producer.replace(client)
		}
		if b.ctx.Err() == nil {
			b.retry(record, written, err)
		}
	})
}

func (b *Batch) acknowledge(record *kgo.Record, weight int64, written func(*kgo.Record)) {
	b.writer.buffer.Release(weight)
	if written != nil {
		written(record)
	}
	b.doneOne()
}

func (b *Batch) retry(refused *kgo.Record, written func(*kgo.Record), cause error) {
	b.writer.logRefusal(refused.Topic, cause)
	if refused.Topic == b.writer.Prefix.Overflow() {
		// The caller may have chosen a newly added partition, which the client would not discover for seconds.
		b.writer.producer.current.Load().ForceMetadataRefresh()
	}
	time.AfterFunc(retryDelay, func() {
		b.produce(&kgo.Record{Topic: refused.Topic, Partition: refused.Partition, Key: refused.Key, Value: refused.Value, Headers: refused.Headers}, written)
	})
}

func (b *Batch) doneOne() {
	if b.outstanding.Add(-1) == 0 {
		b.then()
	}
}
