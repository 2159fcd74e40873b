package kafka

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// roundClient sends one round of records at a time.
type roundClient struct {
	client *kgo.Client
	// partitions is the topic's size when the client was made.
	partitions int32
	// buffered counts the records of the round that the client has put in their partitions' buffers.
	buffered atomic.Int64
	changed  chan struct{}
	closed   sync.Once
}

func (w *Writer) newRoundClient(partitions int32) (c *roundClient, err error) {
	c = &roundClient{partitions: partitions, changed: make(chan struct{}, 1)}
	if c.client, err = w.NewClient(append(w.producerOptions(w.Prefix.Deliveries()), kgo.ManualFlushing(), kgo.WithHooks(c))...); err != nil {
		return nil, err
	}
	return c, nil
}

// OnProduceRecordPartitioned implements kgo.HookProduceRecordPartitioned.
func (c *roundClient) OnProduceRecordPartitioned(*kgo.Record, int32) {
	c.buffered.Add(1)
	background.Signal(c.changed)
}

// send returns once no record of the round is buffered or on its way. Unless it returns true, the client must not be used again.
func (c *roundClient) send(ctx context.Context, round []*orderedRecord, acknowledged func(*orderedRecord)) (ok bool) {
	var results sync.WaitGroup
	var failed atomic.Bool
	results.Add(len(round))
	c.buffered.Store(0)
	for _, r := range round {
		record := &kgo.Record{Topic: r.Topic, Partition: r.Partition % c.partitions, Key: r.Key, Value: r.Value, Headers: r.Headers}
		c.client.Produce(context.Background(), record, func(_ *kgo.Record, err error) {
			defer results.Done()
			if err == nil {
				r.batch.acknowledge(record, r.weight, r.written)
				acknowledged(r)
				return
			}
			if !errors.Is(err, kgo.ErrClientClosed) {
				r.err = err
			}
			failed.Store(true)
			background.Signal(c.changed)
		})
	}
	// The client itself may refuse a record and buffer the next, so nothing is sent until it has buffered them all.
	for !failed.Load() && c.buffered.Load() < int64(len(round)) && background.Await(ctx, c.changed) {
	}
	if ok = !failed.Load() && ctx.Err() == nil && c.client.Flush(ctx) == nil; !ok {
		c.close()
	}
	results.Wait()
	return ok && !failed.Load()
}

// close may be called twice, and on nil.
func (c *roundClient) close() {
	if c != nil {
		c.closed.Do(c.client.Close)
	}
}
