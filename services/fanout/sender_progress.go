package fanout

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// The senders' commits are read often while they move, and less often while they do not.
	minPollInterval, maxPollInterval = 10 * time.Millisecond, 200 * time.Millisecond
	progressTimeout                  = time.Second
	// A delivery that a sender has read but not finished counts as taken after this long, so that a slow endpoint does not hold
	// up its tenant's other endpoints. queueWait is for a delivery behind others to the same endpoint. It is longer, so that
	// only a slow endpoint's queue grows and is parked.
	requestWait, queueWait = 100 * time.Millisecond, 500 * time.Millisecond
	// watchTimeout keeps overflow moving if the commits never show a delivery as taken.
	watchTimeout = 30 * time.Second
)

// senderProgress learns from the senders' commits when they have taken a delivery.
type senderProgress struct {
	writer *kafka.Writer
	added  chan struct{}

	mu      sync.Mutex
	watched []watchedDelivery
}

type watchedDelivery struct {
	partition int32
	offset    int64
	writtenAt time.Time
	// wait is requestWait or queueWait.
	wait  time.Duration
	taken func()
}

func newSenderProgress(writer *kafka.Writer) *senderProgress {
	return &senderProgress{writer: writer, added: make(chan struct{}, 1)}
}

// watch adds a delivery to the batch, and calls taken once a sender has taken it. taken must not block.
func (s *senderProgress) watch(batch *kafka.Batch, record *kgo.Record, wait time.Duration, taken func()) {
	batch.AddThen(topics.Watch(record), func(written *kgo.Record) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watched = append(s.watched, watchedDelivery{written.Partition, written.Offset, time.Now(), wait, taken})
		background.Signal(s.added)
	})
}

// run polls the commits until ctx ends. It sleeps while nothing is watched.
func (s *senderProgress) run(ctx context.Context) {
	for pause := minPollInterval; background.Await(ctx, s.added) && background.Sleep(ctx, pause); {
		if s.releaseTaken(readProgress(ctx, s.writer, topics.Sender, s.writer.Prefix.Deliveries())) {
			pause = minPollInterval
		} else {
			pause = min(pause*5/4, maxPollInterval)
		}
	}
}

// releaseTaken calls back and drops the deliveries that the senders have taken, and reports whether there were any.
func (s *senderProgress) releaseTaken(progress map[int32]consumer.Progress) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, before := time.Now(), len(s.watched)
	s.watched = slices.DeleteFunc(s.watched, func(d watchedDelivery) bool {
		p, age := progress[d.partition], now.Sub(d.writtenAt)
		taken := p.Finished(d.offset) || age > d.wait && p.Read(d.offset) || age > watchTimeout
		if taken {
			d.taken()
		}
		return taken
	})
	if len(s.watched) > 0 {
		background.Signal(s.added)
	}
	return len(s.watched) < before
}

// readProgress returns a service's commits in a topic. It is empty if Kafka does not respond in time.
func readProgress(ctx context.Context, writer *kafka.Writer, service, topic string) map[int32]consumer.Progress {
	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	// The consumer and the writer report an outage; here it only slows overflow down.
	commits, _ := writer.Admin().FetchOffsets(ctx, writer.Prefix.Group(service))
	progress := map[int32]consumer.Progress{}
	for index, commit := range commits[topic] {
		if commit.Err == nil && commit.At >= 0 {
			progress[index] = consumer.ProgressOf(commit.At, commit.Metadata)
		}
	}
	return progress
}
