package sender

import (
	"context"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// keyQueueWorker runs the SQL of ordered and pull endpoints. It does one thing at a time, so a lane learns of the changes to its
// queue in the order in which they happened.
type keyQueueWorker struct {
	*backlogWorker
	// assigned asks for a sweep.
	assigned chan struct{}
}

// run works until ctx ends. While the database is down, the keys that need it wait.
func (w *keyQueueWorker) run(ctx context.Context) {
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			w.sweepQueues(ctx)
		case <-w.assigned:
			w.sweepQueues(ctx)
		case <-w.lanes.keyQueueWork:
			minRoundOver := time.After(minRoundInterval)
			w.serveLanes(ctx)
			<-minRoundOver
		}
	}
}

// serveLanes does one round of the writes and reads that the lanes have requested.
func (w *keyQueueWorker) serveLanes(ctx context.Context) {
	w.apply(ctx, w.lanes.takeKeyQueueOps())
	w.readSome(ctx)
}

func (w *keyQueueWorker) apply(ctx context.Context, ops []keyQueueOp) {
	var applied map[string]*keyqueue.Applied
	if len(ops) == 0 || !w.retryUntilDone(ctx, "store the deliveries of ordered or pull endpoints", func(ctx context.Context) (err error) {
		// The partition's next owner repeats the work, and must not find it done a second time.
		ops = slices.DeleteFunc(ops, func(op keyQueueOp) bool { return op.owner.Context().Err() != nil })
		applied, err = w.KeyQueue.Apply(ctx, w.changesOf(ops))
		return err
	}) {
		return
	}
	w.lanes.noteApplied(ops, applied)
	for _, op := range ops {
		op.then()
	}
	var pulled []string
	for id, queue := range applied {
		if queue.Partition == keyqueue.Pulled && queue.Size > 0 {
			pulled = append(pulled, id)
		}
	}
	if len(pulled) > 0 && w.Queued != nil {
		w.Queued(pulled)
	}
}

func (w *keyQueueWorker) changesOf(ops []keyQueueOp) keyqueue.Changes {
	changes := keyqueue.Changes{Partitions: map[string]int32{}}
	for _, op := range ops {
		switch id := op.row.EndpointID; op.kind {
		case opAdd:
			changes.Add, changes.Partitions[id] = append(changes.Add, op.row), op.owner.Partition()
			if e := w.EndpointCache.Endpoint(id); e != nil && e.Kind == endpoint.Pull {
				changes.Partitions[id] = keyqueue.Pulled
			}
		case opReschedule:
			changes.Reschedule = append(changes.Reschedule, op.row)
		case opRemove:
			changes.Remove = append(changes.Remove, op.row)
		case opEnd:
			changes.End = append(changes.End, op.row)
			// A queue that this creates must be found by the partition's next owner.
			changes.Partitions[id] = op.owner.Partition()
		}
	}
	return changes
}

// readSome reads for the lanes that have waited longest. It stops early if the reads are slow, because the next round's writes wait.
func (w *keyQueueWorker) readSome(ctx context.Context) {
	const atOnce, atMost = 50, 2 * minRoundInterval
	for count, began := 0, time.Now(); count < atOnce && time.Since(began) < atMost; count++ {
		l := w.lanes.takeKeyQueueRead()
		if l == nil {
			return
		}
		w.readKeys(ctx, l)
	}
}

// separate releases some rows of an endpoint that is no longer ordered. It leaves the keys that have rows in memory until later.
func (w *keyQueueWorker) separate(ctx context.Context, l *lane, busy map[string]bool) (separated bool, err error) {
	keyIDs, err := w.KeyQueue.LongKeys(ctx, l.endpointID, len(busy)+sqldb.MaxInList)
	if err != nil {
		return false, err
	}
	if len(keyIDs) == 0 {
		w.lanes.noteSeparated(l)
	}
	keyIDs = slices.DeleteFunc(keyIDs, func(id string) bool { return busy[id] })
	return len(keyIDs) > 0, w.KeyQueue.Separate(ctx, l.endpointID, keyIDs)
}

func (w *keyQueueWorker) readKeys(ctx context.Context, l *lane) {
	want, separate := w.lanes.nextKeyRead(l)
	var jobs []keyedJob
	var next time.Time
	if want.Rows == 0 || !w.retryUntilDone(ctx, "read ordered deliveries", func(ctx context.Context) (err error) {
		var separated bool
		if separate {
			if separated, err = w.separate(ctx, l, want.Skip); err != nil {
				return err
			}
		}
		var rows []keyqueue.Row
		if rows, next, err = w.KeyQueue.Due(ctx, want); err != nil {
			return err
		}
		if separated {
			next = want.Now
		}
		jobs, err = w.decodeKeyed(ctx, l, rows)
		return err
	}) {
		return
	}
	w.lanes.noteKeysRead(l, jobs, next)
}

func (w *keyQueueWorker) decodeKeyed(ctx context.Context, l *lane, rows []keyqueue.Row) ([]keyedJob, error) {
	jobs := make([]keyedJob, 0, len(rows))
	for _, row := range rows {
		d, cause := topics.DecodeDelivery(row.Record)
		if cause == nil {
			row.Update(d)
			jobs = append(jobs, keyedJob{job{delivery: d, owner: l.owner, since: row.Since, size: len(d.GetEvent().GetData())}, row.KeyID})
			continue
		}
		if err := w.deadLetter(ctx, &kgo.Record{Partition: l.owner.Partition(), Offset: row.Position, Timestamp: row.Since, Value: row.Record}, cause); err != nil {
			return nil, err
		}
		if _, err := w.KeyQueue.Apply(ctx, keyqueue.Changes{Remove: []keyqueue.Row{row}}); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}
