package fanout

import (
	"context"
	"sync"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

// output collects the Kafka writes for a group of events, and the tasks to finish once those are acknowledged.
type output struct {
	ctx    context.Context
	writer *kafka.Writer
	// records are deliveries, dead letters and overflow records. Each is produced as soon as it is added.
	records *kafka.Batch
	// entries are encoded only as they are written, because the copies of a shared event have one payload until then.
	entries []*hookferryv1.LogEntry
	tasks   []*consumer.Task
	// ordered has the source partitions whose order depends on records. If there are any, finish calls written once Kafka has those.
	ordered []*orderedPartition
	written func()
}

func (f *fanout) newOutput(ctx context.Context) *output {
	return &output{ctx: ctx, writer: f.Kafka, records: f.Kafka.NewBatch(ctx)}
}

func (o *output) addEntry(entry *hookferryv1.LogEntry) { o.entries = append(o.entries, entry) }

// addTask makes flush finish the task.
func (o *output) addTask(task *consumer.Task) { o.tasks = append(o.tasks, task) }

// flushLater finishes the tasks once Kafka has everything. It does not block.
func (o *output) flushLater(running *sync.WaitGroup) { running.Go(o.finish) }

// finish waits for the records, and then writes the log entries. In this order, the log never shows as pending a delivery that Kafka
// does not have.
func (o *output) finish() {
	if o.records.Wait() != nil {
		return
	}
	if o.written != nil {
		o.written()
	}
	log := o.writer.NewBatch(o.ctx)
	for _, entry := range o.entries {
		record := o.writer.Prefix.LogRecord(entry)
		// The source record is about as large as its entry.
		log.AddDeferred(record, len(record.Value))
	}
	log.Then(func() { consumer.DoneAll(o.tasks) })
}

// flush is flushLater for a caller that waits. It returns false if the context ends first.
func (o *output) flush() bool {
	if o.records.Wait() != nil {
		return false
	}
	log := o.writer.NewBatch(o.ctx)
	for _, entry := range o.entries {
		log.Add(o.writer.Prefix.LogRecord(entry))
	}
	if log.Wait() != nil {
		return false
	}
	consumer.DoneAll(o.tasks)
	return true
}
