// Package fanout turns each event into one delivery for each subscribed endpoint.
package fanout

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/catalog"
	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/topics"
)

// catalogPatience bounds one query, so that a dead connection is given up.
const catalogPatience = 5 * time.Second

var (
	eventsRead = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_events_total",
		Help: "Usable events that were fanned out.",
	})
	eventsUnmatched = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_unmatched_events_total",
		Help: "Usable events that no endpoint subscribed to.",
	})
)

// Config is what the service needs.
type Config struct {
	Kafka   *kafka.Writer
	Catalog *catalog.Catalog
	// Drain is how long work under way may go on after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type fanout struct {
	Config
	finishing sync.WaitGroup
}

// Run fans out until ctx ends.
func Run(ctx context.Context, config Config) error {
	f := &fanout{Config: config}
	defer f.finishing.Wait()
	return consumer.Run(ctx, consumer.Config{
		Cluster:     config.Kafka.Cluster,
		Service:     topics.Fanout,
		Options:     []kgo.Opt{kgo.ConsumeTopics(config.Kafka.Prefix.Events())},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 40_000, Bytes: 64 << 20},
		Drain:       config.Drain,
	}, f.handle)
}

func (f *fanout) handle(ctx context.Context, tasks []*consumer.Task) {
	// Read after the poll, the catalogue has every endpoint that was created before these events.
	if retry.Until(ctx, f.Log, "read the endpoints", f.refreshCatalog) != nil {
		return
	}
	tasks = consumer.BeginAll(tasks)

	deliveries := f.Kafka.NewBatch(ctx)
	entries := make([]*kgo.Record, 0, len(tasks))
	for _, task := range tasks {
		accepted, err := accept(task.Record, f.Kafka.MaxEventBytes)
		if err != nil {
			deliveries.AddDeadLetter(task.Record, err)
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

func (f *fanout) refreshCatalog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, catalogPatience)
	defer cancel()
	return f.Catalog.Refresh(ctx)
}

// expand adds the event's deliveries to the batch, and returns its log entry, or nil if it was erased.
func (f *fanout) expand(accepted acceptedEvent, batch *kafka.Batch) *hookferryv1.LogEntry {
	entry := &hookferryv1.LogEntry{EventRef: accepted.deriveID(ids.Ref, ""), Event: accepted.Event}
	subscribers := f.Catalog.Subscribers(accepted.GetTenant(), accepted.GetType())
	// The tenant's name may have a new owner by now.
	if f.Catalog.Erased(accepted.GetTenant(), entry.GetEventRef()) {
		return nil
	}
	for _, subscriber := range subscribers {
		d := &hookferryv1.Delivery{
			Id:         accepted.deriveID(ids.Delivery, subscriber.ID),
			EndpointId: subscriber.ID,
			EventRef:   entry.GetEventRef(),
			Event:      accepted.Event,
			Attempt:    1,
		}
		batch.Add(f.Kafka.Prefix.DeliveryRecord(d))
		entry.Deliveries = append(entry.Deliveries, delivery.Queued(d))
	}
	eventsRead.Inc()
	if len(entry.GetDeliveries()) == 0 {
		eventsUnmatched.Inc()
	}
	return entry
}
