package kafka

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// stallTime is how long a partition without a leader can hold up the others.
const stallTime = 500 * time.Millisecond

// orderedProducer writes one topic's records that InOrder has marked.
//
// When Kafka refuses a record, the client fails what is buffered behind it, but would send whatever comes next. So this producer has a
// client of its own, which sends only when told to, and it works in rounds: it buffers all that waits, sends that, and waits for every
// result. What failed is first in a later round.
//
// A round that stalls keeps its client, and holds up only the shards that it has not finished. So there are at most two more
// clients than shards.
type orderedProducer struct {
	writer *Writer
	topic  string
	// client is nil until the first round, and after a failure. A new one knows added partitions and a recreated topic.
	client *roundClient
	// spare is the client of a round that stalled and then succeeded. Without it, brokers that are slow to connect to would stall every round.
	spare         atomic.Pointer[roundClient]
	stalledRounds sync.WaitGroup

	added chan struct{}
	mu    sync.Mutex
	queue []*orderedRecord
	// pausedUntil has the shards that had a record refused, and stalled has each shard's last record in a round that has stalled.
	pausedUntil map[int32]time.Time
	stalled     map[int32]*orderedRecord
}

type orderedRecord struct {
	*kgo.Record
	// shard is the partition, before it is taken modulo their number. Records keep their order within it.
	shard   int32
	batch   *Batch
	weight  int64
	written func(*kgo.Record)
	// acknowledged and err are the result of the latest round. Neither is set if the round did not get to the record.
	acknowledged atomic.Bool
	err          error
	// blocksShard says that other records may be waiting for the acknowledgement.
	blocksShard atomic.Bool
}

func (p *orderedProducer) run(ctx context.Context) {
	defer func() {
		p.disconnect()
		p.stalledRounds.Wait()
		p.spare.Load().close()
	}()
	for background.Await(ctx, p.added) {
		began := time.Now()
		if round := p.take(); len(round) > 0 {
			p.send(ctx, round)
		}
		// Under load, records wait for each other as they do in the usual client.
		background.Sleep(ctx, linger-time.Since(began))
	}
}

// take removes the records of the shards that need not wait from the queue. It drops those whose batch has been given up.
func (p *orderedProducer) take() (round []*orderedRecord) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	// Before the loop, or an acknowledgement during it would let a shard's later records pass its earlier ones.
	maps.DeleteFunc(p.stalled, func(_ int32, last *orderedRecord) bool { return last.acknowledged.Load() })
	// A batch that ends during the loop may lose its later records, but never only its earlier ones.
	p.queue = slices.DeleteFunc(p.queue, func(r *orderedRecord) bool {
		switch {
		case r.batch.ctx.Err() != nil:
			p.writer.buffer.Release(r.weight)
		case p.stalled[r.shard] != nil, now.Before(p.pausedUntil[r.shard]):
			return false
		default:
			r.err, round = nil, append(round, r)
		}
		return true
	})
	return round
}

// send returns once the round has ended or has stalled.
func (p *orderedProducer) send(ctx context.Context, round []*orderedRecord) {
	if err := p.connect(ctx, round); err != nil {
		for _, r := range round {
			r.err = err
		}
		p.requeueFailed(ctx, round)
		return
	}
	client, result := p.client, make(chan bool, 1)
	go func() { result <- client.send(ctx, round, p.noteAcknowledged) }()
	select {
	case ok := <-result:
		if !ok {
			p.disconnect()
		}
		p.requeueFailed(ctx, round)
	case <-time.After(stallTime):
		p.client = nil
		p.blockShards(round)
		p.stalledRounds.Go(func() {
			if <-result {
				client = p.spare.Swap(client)
			}
			client.close()
			p.requeueFailed(ctx, round)
		})
	}
}

func (p *orderedProducer) noteAcknowledged(r *orderedRecord) {
	if r.acknowledged.Store(true); r.blocksShard.Load() {
		background.Signal(p.added)
	}
}

// blockShards makes each shard wait for its last record in a round that has stalled.
func (p *orderedProducer) blockShards(round []*orderedRecord) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range round {
		r.blocksShard.Store(true)
		p.stalled[r.shard] = r
	}
}

// connect asks for the number of partitions whenever a record names one beyond it, since partitions may have been added.
func (p *orderedProducer) connect(ctx context.Context, round []*orderedRecord) error {
	if p.client == nil {
		p.client = p.spare.Swap(nil)
	}
	if p.client != nil && !slices.ContainsFunc(round, func(r *orderedRecord) bool { return r.Partition >= p.client.partitions }) {
		return nil
	}
	partitions, err := p.writer.countPartitions(ctx, p.topic)
	if err == nil && (p.client == nil || partitions != p.client.partitions) {
		p.disconnect()
		p.client, err = p.writer.newRoundClient(partitions)
	}
	return err
}

func (p *orderedProducer) disconnect() {
	p.client.close()
	p.client = nil
}

// requeueFailed puts the records that Kafka does not have back at the head of the queue.
func (p *orderedProducer) requeueFailed(ctx context.Context, round []*orderedRecord) {
	p.mu.Lock()
	defer p.mu.Unlock()
	round = slices.DeleteFunc(round, func(r *orderedRecord) bool {
		if p.stalled[r.shard] == r {
			delete(p.stalled, r.shard)
		}
		return r.acknowledged.Load()
	})
	if len(round) == 0 || ctx.Err() != nil {
		return
	}
	var cause error
	retryAt := time.Now().Add(retryDelay)
	for _, r := range round {
		if r.err != nil {
			cause, p.pausedUntil[r.shard] = r.err, retryAt
		}
	}
	if cause != nil {
		p.writer.logRefusal(p.topic, cause)
		time.AfterFunc(retryDelay, func() { background.Signal(p.added) })
	}
	p.queue = append(round, p.queue...)
	background.Signal(p.added)
}
