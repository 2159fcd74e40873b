// Package retrier holds each record of the delay topics until it is due, and then
// puts it back on the deliveries topic.
package retrier

import (
	"context"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Config is what the service needs.
type Config struct {
	Kafka *kafka.Writer
	// Drain is how long work under way may go on after a stop or a rebalance.
	Drain time.Duration
}

type retrier struct {
	Config
	arrivals chan []waiter
}

// Run releases retries until ctx ends. Only the head of each partition is in memory, because the consumer pauses a partition
// once its waiting records fill its share of the window.
func Run(ctx context.Context, config Config) error {
	r := &retrier{Config: config, arrivals: make(chan []waiter)}
	var releasing sync.WaitGroup
	defer releasing.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	releasing.Go(func() { releaseWhenDue(ctx, r.arrivals) })

	return consumer.Run(ctx, consumer.Config{
		Cluster: config.Kafka.Cluster,
		Service: topics.Retrier,
		Options: []kgo.Opt{
			kgo.ConsumeRegex(),
			kgo.ConsumeTopics(config.Kafka.Prefix.RetryPattern()),
			// There are many partitions, and each is read only a little ahead.
			kgo.FetchMaxPartitionBytes(256 << 10),
		},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 50_000, Bytes: 32 << 20},
		Drain:       config.Drain,
	}, r.handle)
}

func (r *retrier) handle(ctx context.Context, tasks []*consumer.Task) {
	waiters := make([]waiter, 0, len(tasks))
	for _, task := range tasks {
		if d, err := topics.DecodeDelivery(task.Value); err == nil {
			waiters = append(waiters, waiter{task.Context(), d.GetDueAt().AsTime(), func() { r.release(task) }})
		} else if task.Begin() {
			batch := r.Kafka.NewBatch(task.Context())
			batch.AddDeadLetter(task.Record, err)
			batch.Then(task.Done)
		}
	}
	select {
	case r.arrivals <- waiters:
	case <-ctx.Done():
	}
}

func (r *retrier) release(task *consumer.Task) {
	if !task.Begin() {
		return
	}
	batch := r.Kafka.NewBatch(task.Context())
	// A new record, because the old one would keep its timestamp.
	batch.Add(&kgo.Record{Topic: r.Kafka.Prefix.Deliveries(), Key: task.Key, Value: task.Value, Headers: task.Headers})
	batch.Then(task.Done)
}
