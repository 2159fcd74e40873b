package sender

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/topics"
)

const (
	// sweepInterval is how long rows that another sender parked go unnoticed.
	sweepInterval = time.Second
	// shortestRound lets a trickle of chores share one transaction.
	shortestRound = 10 * time.Millisecond
	// backlogPatience bounds one transaction, so that a dead connection is given up.
	backlogPatience = 10 * time.Second
)

// keeper moves jobs between the lanes and the backlog. It does one thing at a
// time, so a row is never read while it is being deleted.
type keeper struct {
	Config
	lanes  *scheduler
	roster *roster

	// busy is held across each round and each sweep.
	busy sync.Mutex

	mu     sync.Mutex
	owners []*consumer.Assignment
	// unswept says that a partition has come since the last sweep.
	unswept bool
}

func (k *keeper) adopt(owner *consumer.Assignment) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.owners, k.unswept = append(k.owners, owner), true
}

// run works until ctx ends. While the database is down, so are the lanes that need it.
func (k *keeper) run(ctx context.Context) {
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			k.busy.Lock()
			k.sweep(ctx)
			k.busy.Unlock()
		case <-k.lanes.chores:
			rested := time.After(shortestRound)
			k.round(ctx, k.lanes.takeChores())
			<-rested
		}
	}
}

func (k *keeper) round(ctx context.Context, todo chores) {
	k.busy.Lock()
	defer k.busy.Unlock()
	k.park(ctx, todo.toPark)
	k.delete(ctx, todo.toDelete)
	for _, l := range todo.toStock {
		k.stock(ctx, l)
	}
}

// insist tries until it succeeds or ctx ends.
func (k *keeper) insist(ctx context.Context, what string, try func(context.Context) error) bool {
	return retry.Until(ctx, k.Log, what, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, backlogPatience)
		defer cancel()
		return try(ctx)
	}) == nil
}

// park finishes the jobs' offsets once the database has them.
func (k *keeper) park(ctx context.Context, jobs []job) {
	begun := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return !j.begin() })
	if len(begun) > 0 && !k.insist(ctx, "park deliveries", func(ctx context.Context) error { return k.Store.Park(ctx, rowsOf(begun)) }) {
		return
	}
	k.lanes.noteParked(jobs)
	for _, j := range begun {
		j.task.Done()
	}
}

func (k *keeper) delete(ctx context.Context, jobs []job) {
	if len(jobs) == 0 || !k.insist(ctx, "delete parked deliveries", func(ctx context.Context) error { return k.Store.Unpark(ctx, rowsOf(jobs)) }) {
		return
	}
	k.lanes.noteDeleted(jobs)
	for _, j := range jobs {
		j.owner.End()
	}
}

func (k *keeper) stock(ctx context.Context, l *lane) {
	cursor, limit := k.lanes.order(l)
	var jobs []job
	var rows []store.Parked
	read := k.insist(ctx, "read parked deliveries", func(ctx context.Context) (err error) {
		if rows, err = k.Store.ParkedFrom(ctx, l.shelf(), cursor, limit); err == nil {
			jobs, err = k.decode(ctx, l.owner, rows)
		}
		return err
	})
	if !read {
		return
	}
	size := 0
	for _, row := range rows {
		size += len(row.Record)
	}
	k.lanes.noteStock(l, jobs, len(rows) < limit && size < store.ParkedReadBytes)
}

// decode moves a row that cannot be used to the dead topic.
func (k *keeper) decode(ctx context.Context, owner *consumer.Assignment, rows []store.Parked) ([]job, error) {
	jobs := make([]job, 0, len(rows))
	for _, row := range rows {
		d, err := topics.DecodeDelivery(row.Record)
		if err == nil {
			jobs = append(jobs, job{delivery: d, owner: owner, offset: row.Offset, since: row.Since})
			continue
		}
		dead := k.Kafka.NewBatch(ctx)
		dead.AddDeadLetter(&kgo.Record{
			Topic: k.Kafka.Prefix.Deliveries(), Partition: row.Partition, Offset: row.Offset, Timestamp: row.Since, Value: row.Record,
		}, err)
		if err := dead.Wait(); err != nil {
			return nil, err
		}
		if err := k.Store.Unpark(ctx, []store.Parked{row}); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

// sweepNew looks for the rows of partitions that have just come. Their first records
// may be parked already, and would be sent twice by a lane that did not know.
func (k *keeper) sweepNew(ctx context.Context) {
	k.mu.Lock()
	unswept := k.unswept
	k.mu.Unlock()
	// The keeper may be waiting for the database, and records that need none must not.
	if unswept && !k.roster.storeDown.Load() && k.busy.TryLock() {
		defer k.busy.Unlock()
		k.sweep(ctx)
	}
}

// sweep tells the lanes of the rows that they own. The caller holds busy.
func (k *keeper) sweep(ctx context.Context) {
	owners := k.currentOwners()
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	// The roster reports a database that is down once it is needed, and the next sweep tries again.
	shelves, err := k.Store.Shelves(ctx)
	if err != nil {
		return
	}
	shelves = slices.DeleteFunc(shelves, func(shelf store.ShelfSize) bool { return owners[shelf.Partition] == nil })
	// A lane must know of a pause or a Retry-After before it reads its first row.
	k.roster.refresh(context.WithoutCancel(ctx), k.lanes.strangers(owners, shelves))
	var parked int64
	for _, shelf := range shelves {
		k.lanes.noteShelf(laneKey{owners[shelf.Partition], shelf.EndpointID}, shelf.Size)
		parked += shelf.Size
	}
	parkedDeliveries.Set(float64(parked))
}

func (k *keeper) currentOwners() map[int32]*consumer.Assignment {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.owners, k.unswept = slices.DeleteFunc(k.owners, (*consumer.Assignment).Leaving), false
	owners := make(map[int32]*consumer.Assignment, len(k.owners))
	for _, owner := range k.owners {
		owners[owner.Partition()] = owner
	}
	return owners
}

func rowsOf(jobs []job) []store.Parked {
	rows := make([]store.Parked, len(jobs))
	for i, j := range jobs {
		rows[i] = j.row()
	}
	return rows
}
