package kafka

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// refusalPause is the wait before a record that Kafka refused is offered again.
const refusalPause = time.Second

// Batch is a set of records whose acknowledgements are awaited together. A
// record that Kafka refuses is offered again until the context ends: the cause,
// such as a missing permission, is for an operator to mend, and giving up would
// lose the record.
type Batch struct {
	writer *Writer
	ctx    context.Context
	// outstanding counts the unacknowledged records, and one more until Then is called.
	outstanding atomic.Int64
	then        func()
}

// NewBatch starts a batch, to be ended with Then or Wait.
func (w *Writer) NewBatch(ctx context.Context) *Batch {
	batch := &Batch{writer: w, ctx: ctx}
	batch.outstanding.Store(1)
	return batch
}

// Add sends record on its way. It blocks while the writer's buffer is full.
func (b *Batch) Add(record *kgo.Record) { b.AddThen(record, nil) }

// AddThen is Add, and gives written the record with its partition and offset once Kafka has it. written must not block.
func (b *Batch) AddThen(record *kgo.Record, written func(*kgo.Record)) {
	b.outstanding.Add(1)
	b.produce(record, written)
}

// Then calls acknowledged, which must not block, once Kafka has every record. If
// the context ends first, it may never be called.
func (b *Batch) Then(acknowledged func()) {
	b.then = acknowledged
	b.settleOne()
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
	weight := int64(min(topics.RecordBytes(record)+recordOverhead, bufferBytes))
	if b.writer.buffer.Acquire(b.ctx, weight) != nil {
		return
	}
	// Not b.ctx: cancelling one record fails all that is buffered for its partition.
	b.writer.client.Produce(context.Background(), record, func(_ *kgo.Record, err error) {
		b.writer.buffer.Release(weight)
		if err == nil {
			if written != nil {
				written(record)
			}
			b.settleOne()
		} else if b.ctx.Err() == nil {
			b.offerAgain(record, written, err)
		}
	})
}

func (b *Batch) offerAgain(refused *kgo.Record, written func(*kgo.Record), cause error) {
	b.writer.Log.Error("Kafka refused a record; trying again", "topic", refused.Topic, "error", cause)
	if refused.Topic == b.writer.Prefix.Overflow() {
		// The caller may have chosen an added partition, which the client would not hear of for minutes.
		b.writer.client.ForceMetadataRefresh()
	}
	time.AfterFunc(refusalPause, func() {
		b.produce(&kgo.Record{Topic: refused.Topic, Partition: refused.Partition, Key: refused.Key, Value: refused.Value, Headers: refused.Headers}, written)
	})
}

func (b *Batch) settleOne() {
	if b.outstanding.Add(-1) == 0 {
		b.then()
	}
}
