package fanout

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

const (
	// A step is what a stop or a rebalance waits for. It ends after so many events, or so much filtering.
	stepEvents, stepFiltering = 500, 300_000
	// yieldTime is the pause before each step while new events wait.
	yieldTime = 100 * time.Millisecond
	// cacheMaxAge is how long an event that waits in memory can miss an erasure.
	cacheMaxAge = time.Second
)

// overflowWorker expands the events of one overflow partition in order, in steps. A step may end within
// an event, and the commit then names the last endpoint that is done.
type overflowWorker struct {
	*fanout
	owner *consumer.Assignment
	tasks chan *consumer.Task
	share *pacerShare

	// task is the one being expanded, if any. current is nil until it is opened.
	task    *consumer.Task
	current *expansion
	// lastDone is the id of the last endpoint that current has looked at.
	lastDone    string
	refreshedAt time.Time
}

// passToWorkers returns the tasks that are not from the overflow topic.
func (f *fanout) passToWorkers(ctx context.Context, tasks []*consumer.Task) []*consumer.Task {
	overflow := f.Kafka.Prefix.Overflow()
	return slices.DeleteFunc(tasks, func(task *consumer.Task) bool {
		if task.Topic == overflow {
			f.workerFor(ctx, task.Assignment()).tasks <- task
		}
		return task.Topic == overflow
	})
}

func (f *fanout) workerFor(ctx context.Context, owner *consumer.Assignment) *overflowWorker {
	if w := f.workers[owner]; w != nil {
		return w
	}
	maps.DeleteFunc(f.workers, func(gone *consumer.Assignment, _ *overflowWorker) bool { return gone.Context().Err() != nil })
	// The window keeps the channel from filling.
	w := &overflowWorker{fanout: f, owner: owner, tasks: make(chan *consumer.Task, windowRecords), share: f.pacer.newShare(), refreshedAt: time.Now()}
	f.workers[owner] = w
	f.running.Go(func() { w.run(ctx) })
	return w
}

// run returns once the partition is no longer ours. Its writes outlive that, until working ends, so that the pacer hears of each.
func (w *overflowWorker) run(working context.Context) {
	owned := w.owner.Context()
	for w.awaitWork(owned) && w.awaitTurn(owned) && w.step(working) {
	}
	if w.current != nil {
		w.current.span.End()
	}
	// The next owner reads them again.
	<-owned.Done()
	for len(w.tasks) > 0 {
		<-w.tasks
	}
}

// awaitWork waits for an event, and for room for its next delivery.
func (w *overflowWorker) awaitWork(ctx context.Context) bool {
	if w.task == nil {
		select {
		case w.task = <-w.tasks:
		case <-ctx.Done():
			return false
		}
	}
	for w.current != nil && !w.share.hasRoom(w.current.subscribers[0].ID) {
		if !awaitSignal(ctx, w.share.freed) {
			return false
		}
	}
	return true
}

// awaitTurn gives way to new events, and brings the catalogue up to date.
func (w *overflowWorker) awaitTurn(ctx context.Context) bool {
	if busyAt := w.busyAt.Load(); busyAt != nil && time.Since(*busyAt) < yieldTime && !sleep(ctx, yieldTime) {
		return false
	}
	if time.Since(w.refreshedAt) < cacheMaxAge {
		return true
	}
	w.refreshedAt = time.Now()
	return w.retryUntilDone(ctx, "read the endpoints", w.Catalog.Refresh) == nil
}

// step is false if the partition is going.
func (w *overflowWorker) step(ctx context.Context) bool {
	if w.cpuSlots.Acquire(w.owner.Context(), 1) != nil {
		return false
	}
	if !w.owner.Begin() {
		w.cpuSlots.Release(1)
		return false
	}
	defer w.owner.End()
	out := w.newOutput(ctx)
	w.fill(out)
	w.cpuSlots.Release(1)
	if !out.flush() {
		return false
	}
	if w.current != nil && w.lastDone != "" {
		w.task.Checkpoint(w.lastDone)
	}
	return true
}

// fill expands events until the step is used up, the senders have enough, or none is left.
func (w *overflowWorker) fill(out *output) {
	for filtering := stepFiltering; w.task != nil; {
		if w.current == nil {
			w.open(out)
		}
		if x := w.current; x != nil && !w.Catalog.Erased(x.GetTenant(), x.ref) {
			if filtering -= w.advance(out, filtering); len(x.subscribers) > 0 {
				return
			}
			x.end(out)
		}
		out.addTask(w.task)
		w.task, w.current = nil, nil
		if len(w.tasks) > 0 && len(out.tasks) < stepEvents {
			w.task = <-w.tasks
		}
	}
}

// open sets current, unless nothing is to come of the task.
func (w *overflowWorker) open(out *output) {
	e, err := w.restore(w.task.Record)
	if err != nil {
		w.reject(e, err, out)
		return
	}
	x := w.newExpansion(e)
	if x == nil {
		return
	}
	// By id, so that an earlier owner's checkpoint holds however the endpoints have changed.
	w.current, w.lastDone = x, w.task.Checkpointed()
	x.subscribers = slices.DeleteFunc(x.subscribers, func(e *endpoint.Endpoint) bool { return e.ID <= w.lastDone })
	slices.SortFunc(x.subscribers, func(a, b *endpoint.Endpoint) int { return strings.Compare(a.ID, b.ID) })
	x.logged, x.matched = w.lastDone != "", w.lastDone != ""
	x.span = w.Tracer.FanOut(x.source, x.Event)
}

// advance makes deliveries while the senders have room, and returns how much of the allowance for filtering it used.
func (w *overflowWorker) advance(out *output, allowance int) (used int) {
	x, before, doneBefore := w.current, w.current.filtered.Steps(), w.lastDone
	for len(x.subscribers) > 0 && x.filtered.Steps()-before < allowance && w.share.hasRoom(x.subscribers[0].ID) {
		to, wanted := x.filterNext()
		if w.lastDone = to.endpointID; !wanted {
			continue
		}
		if record := w.newDelivery(x, to); record != nil {
			wait := w.share.wait(to.endpointID)
			w.senderProgress.watch(out.records, record, wait, w.share.take(to.endpointID, len(record.Value)))
		}
	}
	if w.lastDone != doneBefore {
		x.log(out)
	}
	return x.filtered.Steps() - before
}
