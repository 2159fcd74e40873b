// Package producer publishes events to Hookferry through Kafka.
//
// It checks each event by the rules that Hookferry applies, so a mistake comes
// back to the caller as an error instead of ending as a dead letter.
package producer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/internal/eventpartition"
)

const (
	defaultTopicPrefix   = "hookferry"
	defaultMaxEventBytes = 1 << 20
	// largestLimit keeps a batch within the 100 MiB that Kafka takes in one request.
	largestLimit = 96 << 20
	// batchOverhead is room for a generated id, the header and Kafka's framing.
	batchOverhead = 4 << 10
	// bufferBytes bounds the events that Kafka has not acknowledged yet.
	bufferBytes = 32 << 20
)

// Config says where Hookferry's Kafka is. Only Brokers is required.
type Config struct {
	// Brokers are host:port addresses.
	Brokers []string
	// TopicPrefix is Hookferry's --topic-prefix. The default is "hookferry".
	TopicPrefix string
	// MaxEventBytes is Hookferry's limit on one event. The default is 1 MiB.
	MaxEventBytes int
	// ClientOptions go to the Kafka client, for TLS, SASL, compression and the like.
	// They cannot change the acknowledgements, which are always acks=all, or the
	// limits on a batch and on the buffer.
	ClientOptions []kgo.Opt
}

// Producer publishes events. It is safe for concurrent use, and concurrent
// calls share requests to Kafka, so a process needs only one.
type Producer struct {
	client        *kgo.Client
	topic         string
	maxEventBytes int
	// buffer replaces the Kafka client's own limit. A wait for that limit can only be
	// cancelled through a context, which would then fail other callers' events too.
	buffer *semaphore.Weighted
}

// New returns a producer. It does not wait for the brokers.
func New(config Config) (*Producer, error) {
	if len(config.Brokers) == 0 {
		return nil, errors.New("producer: Brokers is empty; give at least one host:port")
	}
	if config.MaxEventBytes < 0 || config.MaxEventBytes > largestLimit {
		return nil, fmt.Errorf("producer: MaxEventBytes must be from 0 (the default) to %d, not %d", largestLimit, config.MaxEventBytes)
	}
	config.MaxEventBytes = cmp.Or(config.MaxEventBytes, defaultMaxEventBytes)
	client, err := kgo.NewClient(config.clientOptions()...)
	if err != nil {
		return nil, fmt.Errorf("producer: set up the Kafka client: %w", err)
	}
	return &Producer{
		client:        client,
		topic:         cmp.Or(config.TopicPrefix, defaultTopicPrefix) + ".events",
		maxEventBytes: config.MaxEventBytes,
		buffer:        semaphore.NewWeighted(bufferBytes),
	}, nil
}

func (c Config) clientOptions() []kgo.Opt {
	defaults := []kgo.Opt{
		kgo.SeedBrokers(c.Brokers...),
		// Every caller is waiting. Batches still form while a request is in flight.
		kgo.ProducerLinger(0),
		// The default of 5 s is how long a new leader would go unnoticed.
		kgo.MetadataMinAge(250 * time.Millisecond),
		kgo.RecordPartitioner(eventpartition.Partitioner{}),
	}
	fixed := []kgo.Opt{
		kgo.RequiredAcks(kgo.AllISRAcks()),
		// The client's default is a little under 1 MiB.
		kgo.ProducerBatchMaxBytes(int32(c.MaxEventBytes + batchOverhead)), //nolint:gosec // New has checked the range.
		// Neither is reached before the producer's own buffer is full.
		kgo.MaxBufferedRecords(bufferBytes),
		kgo.MaxBufferedBytes(0),
	}
	return slices.Concat(defaults, c.ClientOptions, fixed)
}

// Publish returns the event's id once all in-sync replicas have the event.
// While Kafka is down it waits, so give ctx a deadline.
//
// An error that wraps [ErrInvalidEvent] means that nothing was sent. After any
// other the event may still arrive, so its id is returned too: publish it again
// under that id, and receivers can drop the duplicate.
func (p *Producer) Publish(ctx context.Context, event Event) (id string, err error) {
	id, value, err := event.encode(p.maxEventBytes)
	if err != nil {
		return "", err
	}
	err = p.write(ctx, event.OrderingKey, value)
	switch {
	case errors.Is(err, kerr.UnknownTopicOrPartition):
		return id, fmt.Errorf("publish to %s: check TopicPrefix, and that Hookferry has started once to create its topics: %w", p.topic, err)
	case errors.Is(err, kerr.UnknownTopicID):
		return id, fmt.Errorf("publish to %s: the topic was deleted; once it exists again, publish with a new Producer: %w", p.topic, err)
	case errors.Is(err, kerr.UnsupportedCompressionType), errors.Is(err, kerr.UnsupportedForMessageFormat):
		return id, fmt.Errorf("publish to %s: the brokers refuse the codec; add kgo.ProducerBatchCompression(kgo.NoCompression()) to ClientOptions: %w", p.topic, err)
	case err != nil:
		return id, fmt.Errorf("publish to %s: %w", p.topic, err)
	}
	return id, nil
}

func (p *Producer) write(ctx context.Context, orderingKey string, value []byte) error {
	size := int64(min(len(value), bufferBytes))
	if err := p.buffer.Acquire(ctx, size); err != nil {
		return err
	}
	record := &kgo.Record{
		Topic:   p.topic,
		Value:   value,
		Headers: []kgo.RecordHeader{{Key: "content-type", Value: []byte("application/x-protobuf")}},
	}
	// Other records have no key, so that a busy tenant does not make a busy partition.
	if orderingKey != "" {
		record.Key = []byte(orderingKey)
	}
	outcome := make(chan error, 1)
	// Cancelling one record can fail all that is buffered for its partition.
	p.client.Produce(context.WithoutCancel(ctx), record, func(_ *kgo.Record, err error) {
		p.buffer.Release(size)
		outcome <- err
	})
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close ends the connections. Calls of Publish that are still waiting fail.
func (p *Producer) Close() { p.client.Close() }
