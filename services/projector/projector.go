// Package projector writes the log and dead topics to SQL, and maintains those tables: retention, indexes and erasure.
package projector

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// writeTimeout bounds one transaction, so that a dead connection is given up.
const writeTimeout = 30 * time.Second

// Config is what the service needs.
type Config struct {
	Kafka *kafka.Writer
	Store *store.Store
	// Retention is how long the log is kept.
	Retention time.Duration
	// Payloads is how long payloads are kept, where that is less.
	Payloads deliverylog.PayloadRetention
	// AltersTopics is false if the operator manages the topics' settings.
	AltersTopics bool
	// Drain is how long work under way may go on after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

// Run projects until ctx ends.
func Run(ctx context.Context, config Config) error {
	var maintenance sync.WaitGroup
	defer maintenance.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	maintenance.Go(func() { config.runMaintenance(ctx) })

	return consumer.Run(ctx, consumer.Config{
		Cluster: config.Kafka.Cluster,
		Service: topics.Projector,
		Options: []kgo.Opt{
			kgo.ConsumeTopics(config.Kafka.Prefix.Log(), config.Kafka.Prefix.Dead()),
			// Waiting for a full fetch makes fewer transactions, and lets a delivery's
			// pending and delivered states meet in one, where they cost one row.
			kgo.FetchMinBytes(4 << 20),
			// With the time for which entries are held, this leaves a third of a second to write them, and still show them within one.
			kgo.FetchMaxWait(400 * time.Millisecond),
			// Each commit writes a page of each index for every endpoint, so large transactions catch up more cheaply.
			kgo.FetchMaxBytes(12 << 20),
			kgo.FetchMaxPartitionBytes(3 << 20),
		},
		PollRecords: 10_000,
		PollBytes:   16 << 20,
		// Never reached: each poll is finished before the next.
		Window: consumer.Window{Records: 100_000, Bytes: 256 << 20},
		Drain:  config.Drain,
	}, config.handle)
}

func (c Config) handle(ctx context.Context, tasks []*consumer.Task) {
	tasks = consumer.BeginAll(tasks)
	var entries []*hookferryv1.LogEntry
	var letters []topics.DeadLetter
	unusable := c.Kafka.NewBatch(ctx)
	for _, task := range tasks {
		if topics.IsFiller(task.Record) {
			continue
		}
		if task.Topic == c.Kafka.Prefix.Dead() {
			letters = append(letters, topics.DecodeDeadLetter(task.Record))
		} else if entry, err := topics.DecodeLogEntry(task.Value); err != nil {
			unusable.AddDeadLetter(task.Record, err)
		} else {
			entries = append(entries, entry)
		}
	}
	write := func(ctx context.Context) error { return c.write(ctx, entries, letters) }
	if backoff.RetryWithTimeout(ctx, c.Log, "write the log", writeTimeout, write) == nil && unusable.Wait() == nil {
		consumer.DoneAll(tasks)
	}
}

func (c Config) write(ctx context.Context, entries []*hookferryv1.LogEntry, letters []topics.DeadLetter) error {
	if len(letters) > 0 {
		if err := c.Store.DeadLetters.Add(ctx, letters); err != nil {
			return err
		}
	}
	return c.Store.Log.Project(ctx, entries)
}
