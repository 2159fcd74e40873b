package fanout

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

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
	entries []*kgo.Record
	tasks   []*consumer.Task
}

func (f *fanout) newOutput(ctx context.Context) *output {
	return &output{ctx: ctx, writer: f.Kafka, records: f.Kafka.NewBatch(ctx)}
}

func (o *output) addEntry(entry *hookferryv1.LogEntry) {
	o.entries = append(o.entries, o.writer.Prefix.LogRecord(entry))
}

// addTask makes flush finish the task.
func (o *output) addTask(task *consumer.Task) { o.tasks = append(o.tasks, task) }

// flush waits until Kafka has everything, and then finishes the tasks. It returns false if the context ends first.
func (o *output) flush() bool {
	// In this order, the log never shows as pending a delivery that Kafka does not have.
	if o.records.Wait() != nil || o.writer.Write(o.ctx, o.entries...) != nil {
		return false
	}
	consumer.DoneAll(o.tasks)
	return true
}
