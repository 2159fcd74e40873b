package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// orderedProducer writes one topic's records that InOrder has marked.
//
// When Kafka refuses a record, the client fails what is buffered behind it, but would send whatever comes next. So this producer has a
// client of its own, which sends only when told to, and it works in rounds: it buffers all that waits, sends that, and waits for every
// result. What failed is first in a later round.
type orderedProducer struct {
	writer *Writer
	topic  string
	// client is nil until the first round, and after a failure. A new one knows added partitions and a recreated topic.
	client   *kgo.Client
	buffered *bufferedRecords
	// partitions is the topic's size when the client was made, or 0 if that has not been asked.
	partitions int32
	// pausedUntil has the partitions that refused a record, as the records name them.
	pausedUntil map[int32]time.Time

	added chan struct{}
	mu    sync.Mutex
	queue []*orderedRecord
}

type orderedRecord struct {
	*kgo.Record
	batch   *Batch
	weight  int64
	written func(*kgo.Record)
	// acknowledged and err are the result of the latest round. Neither is set if the round did not get to the record.
	acknowledged bool
	err          error
}

// bufferedRecords counts the records of a round that a client has put in their partitions' buffers.
type bufferedRecords struct {
	count   atomic.Int64
	changed chan struct{}
}

// OnProduceRecordPartitioned implements kgo.HookProduceRecordPartitioned.
func (b *bufferedRecords) OnProduceRecordPartitioned(*kgo.Record, int32) {
	b.count.Add(1)
	background.Signal(b.changed)
}

// orderedProducers starts a topic's producer at its first record, so that an installation without ordered endpoints has none.
type orderedProducers struct {
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	byTopic map[string]*orderedProducer
}

func newOrderedProducers() *orderedProducers {
	all := &orderedProducers{byTopic: map[string]*orderedProducer{}}
	all.ctx, all.stop = context.WithCancel(context.Background())
	return all
}

func (all *orderedProducers) add(r *orderedRecord) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.ctx.Err() != nil {
		return
	}
	p := all.byTopic[r.Topic]
	if p == nil {
		p = &orderedProducer{writer: r.batch.writer, topic: r.Topic, pausedUntil: map[int32]time.Time{}, added: make(chan struct{}, 1)}
		all.byTopic[r.Topic] = p
		all.running.Go(func() { p.run(all.ctx) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, r)
	background.Signal(p.added)
}

func (all *orderedProducers) close() {
	all.mu.Lock()
	all.stop()
	all.mu.Unlock()
	all.running.Wait()
}

func (p *orderedProducer) run(ctx context.Context) {
	defer p.disconnect()
	for background.Await(ctx, p.added) {
		began := time.Now()
		if round := p.take(); len(round) > 0 {
			p.send(ctx, round)
			p.settle(ctx, round)
		}
		// Under load, records wait for each other as they do in the usual client.
		background.Sleep(ctx, linger-time.Since(began))
	}
}

// take removes the records of the partitions that are not paused from the queue. It drops those whose batch has been given up.
func (p *orderedProducer) take() (round []*orderedRecord) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	// A batch that ends during the loop may lose its later records, but never only its earlier ones.
	p.queue = slices.DeleteFunc(p.queue, func(r *orderedRecord) bool {
		switch {
		case r.batch.ctx.Err() != nil:
			p.writer.buffer.Release(r.weight)
		case now.Before(p.pausedUntil[r.Partition]):
			return false
		default:
			r.err, round = nil, append(round, r)
		}
		return true
	})
	return round
}

// send returns once no record of the round is buffered or on its way.
func (p *orderedProducer) send(ctx context.Context, round []*orderedRecord) {
	if err := p.connect(ctx, round); err != nil {
		for _, r := range round {
			r.err = err
		}
		return
	}
	var results sync.WaitGroup
	var failed atomic.Bool
	results.Add(len(round))
	buffered := p.buffered
	buffered.count.Store(0)
	for _, r := range round {
		record := &kgo.Record{Topic: r.Topic, Partition: r.Partition % p.partitions, Key: r.Key, Value: r.Value, Headers: r.Headers}
		p.client.Produce(context.Background(), record, func(_ *kgo.Record, err error) {
			defer results.Done()
			if err == nil {
				r.acknowledged = true
				r.batch.acknowledge(record, r.weight, r.written)
				return
			}
			if !errors.Is(err, kgo.ErrClientClosed) {
				r.err = err
			}
			failed.Store(true)
			background.Signal(buffered.changed)
		})
	}
	// The client itself may refuse a record and buffer the next, so nothing is sent until it has buffered them all.
	for !failed.Load() && buffered.count.Load() < int64(len(round)) && background.Await(ctx, buffered.changed) {
	}
	if failed.Load() || ctx.Err() != nil || p.client.Flush(ctx) != nil {
		p.disconnect()
	}
	if results.Wait(); failed.Load() {
		p.disconnect()
	}
}

// connect asks for the number of partitions whenever a record names one beyond it, since partitions may have been added.
func (p *orderedProducer) connect(ctx context.Context, round []*orderedRecord) error {
	if slices.ContainsFunc(round, func(r *orderedRecord) bool { return r.Partition >= p.partitions }) {
		partitions, err := p.writer.countPartitions(ctx, p.topic)
		if err != nil {
			return err
		}
		if partitions != p.partitions {
			p.disconnect()
			p.partitions = partitions
		}
	}
	if p.client != nil {
		return nil
	}
	var err error
	p.buffered = &bufferedRecords{changed: make(chan struct{}, 1)}
	p.client, err = p.writer.NewClient(append(p.writer.producerOptions(p.writer.Prefix.Deliveries()), kgo.ManualFlushing(), kgo.WithHooks(p.buffered))...)
	return err
}

func (p *orderedProducer) disconnect() {
	if p.client != nil {
		p.client.Close()
	}
	p.client, p.partitions = nil, 0
}

// settle puts the records that Kafka does not have back at the head of the queue.
func (p *orderedProducer) settle(ctx context.Context, round []*orderedRecord) {
	round = slices.DeleteFunc(round, func(r *orderedRecord) bool { return r.acknowledged })
	if len(round) == 0 || ctx.Err() != nil {
		return
	}
	var cause error
	retryAt := time.Now().Add(retryDelay)
	for _, r := range round {
		if r.err != nil {
			cause, p.pausedUntil[r.Partition] = r.err, retryAt
		}
	}
	if cause != nil {
		p.writer.logRefusal(p.topic, cause)
		time.AfterFunc(retryDelay, func() { background.Signal(p.added) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(round, p.queue...)
	background.Signal(p.added)
}

// countPartitions asks a broker, because the client's metadata may be seconds old.
func (w *Writer) countPartitions(ctx context.Context, topic string) (int32, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &topic}}
	response, err := request.RequestWith(ctx, w.client())
	if err != nil {
		return 0, err
	}
	for _, found := range response.Topics {
		if err := kerr.ErrorForCode(found.ErrorCode); err != nil || len(found.Partitions) > 0 {
			return int32(len(found.Partitions)), err
		}
	}
	return 0, kerr.UnknownTopicOrPartition
}
