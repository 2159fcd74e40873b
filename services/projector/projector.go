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
	return config.project(ctx)
}

func (c Config) project(ctx context.Context) error {
	p := projector{c, newCoalescer()}
	return consumer.Run(ctx, consumer.Config{
		Cluster: c.Kafka.Cluster,
		Service: topics.Projector,
		Options: []kgo.Opt{
			kgo.ConsumeTopics(c.Kafka.Prefix.Log(), c.Kafka.Prefix.Dead()),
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
		// Never reached: each poll is finished before the next, except for what the coalescer bounds.
		Window: consumer.Window{Records: 100_000, Bytes: 256 << 20},
		Drain:  c.Drain,
		WakeAt: p.coalescer.nextDue,
	}, p.handle)
}

type projector struct {
	Config
	coalescer *coalescer
}

func (p projector) handle(ctx context.Context, tasks []*consumer.Task) {
	var polled []polledEntry
	var letters []topics.DeadLetter
	var begun []*consumer.Task
	var decoder topics.LogDecoder
	unusable := p.Kafka.NewBatch(ctx)
	for _, task := range consumer.BeginAll(tasks) {
		if topics.IsFiller(task.Record) {
			task.Done()
		} else if task.Topic == p.Kafka.Prefix.Dead() {
			letters, begun = append(letters, topics.DecodeDeadLetter(task.Record)), append(begun, task)
		} else if entry, err := decoder.Decode(task.Value); err != nil {
			unusable.AddDeadLetter(task.Record, err)
			begun = append(begun, task)
		} else {
			polled = append(polled, polledEntry{task: task, entry: entry, bytes: decodedBytes(task.Value, entry)})
		}
	}
	due, kept := p.coalescer.add(polled, time.Now())
	for _, each := range kept {
		each.task.SetAside()
	}
	entries := make([]*hookferryv1.LogEntry, 0, len(due))
	for _, each := range due {
		// If its partition has moved while it waited, the next owner reads it again.
		if !each.waited || each.task.Begin() {
			entries, begun = append(entries, each.entry), append(begun, each.task)
		}
	}
	write := func(ctx context.Context) error { return p.write(ctx, entries, letters) }
	if backoff.RetryWithTimeout(ctx, p.Log, "write the log", writeTimeout, write) == nil && unusable.Wait() == nil {
		consumer.DoneAll(begun)
	}
}

func decodedBytes(value []byte, entry *hookferryv1.LogEntry) int {
	const perEntry, perDelivery = 800, 300
	return len(value) + perEntry + perDelivery*len(entry.GetDeliveries())
}

func (c Config) write(ctx context.Context, entries []*hookferryv1.LogEntry, letters []topics.DeadLetter) error {
	if len(letters) > 0 {
		if err := c.Store.DeadLetters.Add(ctx, letters); err != nil {
			return err
		}
	}
	return c.Store.Log.Project(ctx, entries)
}
