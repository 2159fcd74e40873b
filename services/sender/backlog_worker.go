package sender

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// sweepInterval is how long rows that another sender parked go unnoticed.
	sweepInterval = time.Second
	// minRoundInterval is the least time between rounds, so that a trickle of work shares transactions.
	minRoundInterval = 10 * time.Millisecond
	// backlogTimeout bounds one transaction, so that a dead connection is given up.
	backlogTimeout = 10 * time.Second
	// payloadLoads is how many payloads are read at once. More would leave other queries no connection.
	payloadLoads = 2
)

// backlogWorker runs the SQL that the queues request: parking, reading and deleting rows. It does one thing at a time, so a row
// is never read while it is being deleted.
type backlogWorker struct {
	Config
	lanes     *scheduler
	endpoints *endpointView
	loading   *semaphore.Weighted

	// busy is held across each round and each sweep.
	busy sync.Mutex

	mu     sync.Mutex
	owners []*consumer.Assignment
	// unswept is true if a partition was assigned since the last sweep.
	unswept bool
}

// run works until ctx ends. While the database is down, lanes with parked jobs wait.
func (b *backlogWorker) run(ctx context.Context) {
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			b.busy.Lock()
			b.sweep(ctx)
			b.busy.Unlock()
		case <-b.lanes.backlogWork:
			minRoundOver := time.After(minRoundInterval)
			b.round(ctx, b.lanes.takeBacklogOps())
			<-minRoundOver
		}
	}
}

func (b *backlogWorker) round(ctx context.Context, ops backlogOps) {
	b.busy.Lock()
	defer b.busy.Unlock()
	b.park(ctx, ops.toPark)
	b.delete(ctx, ops.toDelete)
	for _, key := range ops.toRead {
		b.read(ctx, key)
	}
}

// retryUntilDone returns false if ctx ends first.
func (b *backlogWorker) retryUntilDone(ctx context.Context, what string, try func(context.Context) error) bool {
	return backoff.RetryWithTimeout(ctx, b.Log, what, backlogTimeout, try) == nil
}

// park writes the jobs to the backlog table, and then lets their offsets be committed.
func (b *backlogWorker) park(ctx context.Context, jobs []job) {
	// Begin fails if the partition is being revoked. Its next owner reads those records again.
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !j.task.Begin() })
	if len(jobs) == 0 || !b.retryUntilDone(ctx, "park deliveries", func(ctx context.Context) error { return b.Backlog.Park(ctx, rowsOf(jobs)) }) {
		return
	}
	b.lanes.withQueues(jobs, (*queue).noteWritten)
	for _, j := range jobs {
		j.task.Done()
	}
}

func (b *backlogWorker) delete(ctx context.Context, jobs []job) {
	if len(jobs) == 0 || !b.retryUntilDone(ctx, "delete parked deliveries", func(ctx context.Context) error { return b.Backlog.Unpark(ctx, rowsOf(jobs)) }) {
		return
	}
	b.lanes.withQueues(jobs, (*queue).noteDeleted)
	for _, j := range jobs {
		j.owner.End()
	}
}

func (b *backlogWorker) read(ctx context.Context, key laneKey) {
	cursor, limit := b.lanes.nextRead(key)
	var jobs []job
	var rows []backlog.Row
	if limit == 0 || !b.retryUntilDone(ctx, "read parked deliveries", func(ctx context.Context) (err error) {
		if rows, err = b.Backlog.Read(ctx, key.backlogKey(), cursor, limit); err == nil {
			jobs, err = b.decode(ctx, key.owner, rows)
		}
		return err
	}) {
		return
	}
	size := 0
	for _, row := range rows {
		size += len(row.Record)
	}
	b.lanes.noteRead(key, jobs, len(rows) < limit && size < backlog.MaxReadBytes)
}

// loadPayload reads back what dropPayload dropped. It returns storage.ErrNotFound if the row is gone, as after an erasure.
func (b *backlogWorker) loadPayload(ctx context.Context, j job) error {
	if err := b.loading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.loading.Release(1)
	if b.endpoints.storeDown.Load() {
		return errStoreDown
	}
	ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	record, err := b.Backlog.Record(ctx, j.row())
	if err != nil {
		return err
	}
	whole, err := topics.DecodeDelivery(record)
	j.delivery.Event.Data = whole.GetEvent().GetData()
	return err
}

// decode turns rows into jobs. It moves a row that cannot be decoded to the dead-letter topic.
func (b *backlogWorker) decode(ctx context.Context, owner *consumer.Assignment, rows []backlog.Row) ([]job, error) {
	jobs := make([]job, 0, len(rows))
	for _, row := range rows {
		d, err := topics.DecodeDelivery(row.Record)
		if err == nil {
			jobs = append(jobs, job{delivery: d, owner: owner, offset: row.Offset, since: row.Since, size: len(d.GetEvent().GetData())})
			continue
		}
		if err := b.deadLetter(ctx, &kgo.Record{Partition: row.Partition, Offset: row.Offset, Timestamp: row.Since, Value: row.Record}, err); err != nil {
			return nil, err
		}
		if err := b.Backlog.Unpark(ctx, []backlog.Row{row}); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

// deadLetter copies a row's record, which came from the deliveries topic, to the dead-letter topic.
func (b *backlogWorker) deadLetter(ctx context.Context, record *kgo.Record, cause error) error {
	record.Topic = b.Kafka.Prefix.Deliveries()
	dead := b.Kafka.NewBatch(ctx)
	dead.AddDeadLetter(record, cause)
	return dead.Wait()
}

func rowsOf(jobs []job) []backlog.Row {
	rows := make([]backlog.Row, len(jobs))
	for i, j := range jobs {
		rows[i] = j.row()
	}
	return rows
}
