package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// keyQueueOps is the work that all lanes have requested of the key queue's worker.
type keyQueueOps struct {
	toApply pendingWrites
	toRead  pendingReads
	// indexedIDs is the sum over the lanes' keyIndex.
	indexedIDs int
}

type keyQueueOpKind int

const (
	opAdd keyQueueOpKind = iota
	opReschedule
	opRemove
	opEnd
)

// keyQueueOp changes one row.
type keyQueueOp struct {
	kind  keyQueueOpKind
	row   keyqueue.Row
	owner *consumer.Assignment
	// key is nil for a pull endpoint's job that is outside the order.
	key *orderedKey
	// then runs once SQL has the change.
	then func()
}

// add requests a job's row, and then lets its offset be committed. A rebalance waits for that, through the job's turn if it is inTurn.
// Once a rebalance has begun, the next owner reads the other jobs again.
func (ops *keyQueueOps) add(j job, inTurn bool) {
	task, owner := j.task, j.owner
	then := task.Done
	if !inTurn {
		if !owner.Begin() {
			return
		}
		then = func() { task.Done(); owner.End() }
	}
	j.key.pendingAdds++
	ops.toApply.push(keyQueueOp{opAdd, j.queuedRow(task.Value), owner, j.key, then})
}

// request adds operations that do not come from a lane.
func (s *scheduler) request(ops ...keyQueueOp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, op := range ops {
		s.keyQueue.toApply.push(op)
	}
	background.Signal(s.keyQueueWork)
}

// recordOutcome tells an ordered job's lane of its outcome. It returns what to run once Kafka has the outcome, and whether the
// key waits for that.
func (s *scheduler) recordOutcome(j job, step delivery.Step) (finish func(), isAwaited bool) {
	// A duplicate of a job that was cancelled, or whose endpoint is gone, ends in the same way.
	reason := step.State.GetReason()
	isFinal := step.State.GetStatus() == delivery.Delivered || reason == delivery.Cancelled || reason == delivery.EndpointDeleted
	s.mu.Lock()
	isStored := j.key.queue.recordOutcome(j, isFinal)
	s.signalWorkers()
	s.mu.Unlock()
	task, owner := j.task, j.owner
	if !isStored {
		return func() { task.Done(); owner.End() }, j.isAwaited()
	}
	op := keyQueueOp{opRemove, j.queuedRow(nil), owner, j.key, owner.End}
	if retry := step.Retry; retry != nil {
		op.kind, op.row.Since, op.row.DueAt = opReschedule, time.Now(), retry.GetDueAt().AsTime().Add(time.Millisecond)
		op.row.Attempt, op.row.ExtraAttempts = retry.GetAttempt(), retry.GetExtraAttempts()
	} else if !isFinal {
		op.kind = opEnd
	}
	return func() { s.request(op) }, true
}

// takeKeyQueueOps hands one round's changes to the worker.
func (s *scheduler) takeKeyQueueOps() []keyQueueOp {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.keyQueue.toApply.take()
	s.storingBehind.Store(!s.keyQueue.toApply.empty())
	return taken
}

// noteApplied tells the lanes what SQL now has.
func (s *scheduler) noteApplied(ops []keyQueueOp, applied map[string]*keyqueue.Applied) {
	s.update(func(now time.Time) {
		changed := map[*lane]struct{}{}
		for _, op := range ops {
			if l := s.lanes[laneKey{op.owner, op.row.EndpointID}]; l != nil && op.key != nil && op.key.queue == l.ordered {
				l.ordered.noteApplied(op, now)
				changed[l] = struct{}{}
			}
		}
		for l := range changed {
			if queue := applied[l.endpointID]; queue.Partition == l.owner.Partition() {
				l.ordered.index.noteApplied(queue)
			} else {
				l.ordered.detach()
			}
			s.reschedule(l, now)
		}
	})
}

// takeKeyQueueRead hands the next lane that wants rows to the worker, or nil.
func (s *scheduler) takeKeyQueueRead() *lane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.keyQueue.toRead.pop()
}

// nextKeyRead says which rows to read for a lane, and whether its keys must be separated first. want.Rows is 0 if it needs none now.
func (s *scheduler) nextKeyRead(l *lane) (want keyqueue.Want, separate bool) {
	s.update(func(now time.Time) {
		o, w := l.ordered, l.orderWait(now)
		if l.queue.state == closed || !s.mayReadKeys(l, w, now) {
			o.reading = false
			s.reschedule(l, now)
			return
		}
		target := s.keyPrefetchTarget(l, w, now)
		want = keyqueue.Want{
			EndpointID: l.endpointID, Now: now, Rows: max(target-o.usableRows(&l.gate), 1), Bytes: max(s.prefetchRoom(o.prefetched), 1),
			// Enough keys to use the endpoint's concurrency.
			Run: max(target/(2*l.gate.concurrency), 1), Stretch: true, Skip: o.busyKeys(),
			// The retries that wait in memory ask for the others when they end.
			NoRetries: o.hasOnlyBlockedRetries(&l.gate),
		}
		// What happens during the read sets it again.
		o.dueAt, separate = time.Time{}, !l.gate.endpoint.Ordered && !o.isSeparated
	})
	return want, separate
}

// noteSeparated records that no row of the lane waits behind another.
func (s *scheduler) noteSeparated(l *lane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l.ordered.isSeparated = true
}

// noteKeysRead adds the rows that were read to their lane. next is when another key is due, or zero.
func (s *scheduler) noteKeysRead(l *lane, rows []keyedJob, next time.Time) {
	s.update(func(now time.Time) {
		if l.ordered.reading = false; l.queue.state == closed {
			return
		}
		if l.head() == nil && l.stats.inFlight == 0 {
			l.gate.nextStart = latest(l.gate.nextStart, now.Add(-tick))
		}
		l.ordered.noteRead(rows)
		l.batch.filling = nil
		l.ordered.readBy(next)
		s.refresh(l, now)
	})
}
