// Package fanout turns each event into one delivery for each subscribed endpoint.
package fanout

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/catalog"
	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/eventtype"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/source"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/topics"
	"github.com/hookferry/hookferry/services/internal/tracing"
)

// patience bounds one query, so that a dead connection is given up.
const patience = 5 * time.Second

// Config is what the service needs.
type Config struct {
	Kafka      *kafka.Writer
	Store      *store.Store
	Catalog    *catalog.Catalog
	Sources    []*source.Source
	EventTypes *eventtype.Catalog
	Tracer     *tracing.Tracer
	// Drain is how long work under way may go on after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type fanout struct {
	Config
	reader    *source.Reader
	finishing sync.WaitGroup
}

// Run fans out until ctx ends.
func Run(ctx context.Context, config Config) error {
	f := &fanout{
		Config: config,
		reader: &source.Reader{Events: config.Kafka.Prefix.Events(), Sources: config.Sources, MaxEventBytes: config.Kafka.MaxEventBytes},
	}
	defer f.finishing.Wait()
	started, stopSources := f.startSources(ctx)
	defer stopSources()
	return consumer.Run(ctx, consumer.Config{
		Cluster:     config.Kafka.Cluster,
		Service:     topics.Fanout,
		Options:     []kgo.Opt{kgo.ConsumeTopics(config.Kafka.Prefix.Events())},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 40_000, Bytes: 64 << 20},
		Drain:       config.Drain,
		MoreTopics:  started,
		Starts:      f.starts,
	}, f.handle)
}

func (f *fanout) handle(ctx context.Context, tasks []*consumer.Task) {
	// Read after the poll, the catalogue has every endpoint that was created before these events.
	if f.insist(ctx, "read the endpoints", f.Catalog.Refresh) != nil {
		return
	}
	readings, err := f.firstReadings(ctx, tasks)
	if err != nil {
		return
	}
	tasks = consumer.BeginAll(tasks)

	deliveries := f.Kafka.NewBatch(ctx)
	entries := make([]*kgo.Record, 0, len(tasks))
	for _, task := range tasks {
		accepted, err := f.accept(task.Record, readings)
		if skipped, ok := errors.AsType[source.Skipped](err); ok {
			recordsSkipped.WithLabelValues(f.reader.TopicOf(task.Record), string(skipped)).Inc()
			continue
		}
		if err == nil {
			err = f.EventTypes.Validate(accepted.Event)
		}
		if err != nil {
			deliveries.AddDeadLetter(f.asDeadLetter(accepted), err)
			continue
		}
		if entry := f.expand(accepted, deliveries); entry != nil {
			entries = append(entries, f.Kafka.Prefix.LogRecord(entry))
		}
	}
	f.finishing.Go(func() {
		// In this order, the log never shows as pending a delivery that Kafka does not have.
		if deliveries.Wait() == nil && f.Kafka.Write(ctx, entries...) == nil {
			consumer.DoneAll(tasks)
		}
	})
}

// insist tries until it succeeds or ctx ends.
func (f *fanout) insist(ctx context.Context, what string, try func(context.Context) error) error {
	return retry.Until(ctx, f.Log, what, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return try(ctx)
	})
}
