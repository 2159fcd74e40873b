package fanout

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// A stop or a rebalance waits for one step. A step ends after stepEvents events, or stepFiltering filter evaluation steps.
	stepEvents, stepFiltering = 500, 300_000
	// yieldTime is the pause before each step while new events wait.
	yieldTime = 100 * time.Millisecond
	// cacheMaxAge is how stale the endpoint cache may be, and so how long a waiting event can miss an erasure.
	cacheMaxAge = time.Second
)

// overflowWorker expands the events of one overflow partition in order, in steps. A step may end within
// an event, and the commit then names the last endpoint that is done.
type overflowWorker struct {
	*fanout
	owner *consumer.Assignment
	tasks chan *consumer.Task
	share *pacerShare

	// task is the record being expanded, if any. current is nil until open has decoded it.
	task    *consumer.Task
	current *expansion
	// lastDone is the id of the last endpoint that current has processed.
	lastDone    string
	refreshedAt time.Time
}

// passToWorkers hands the overflow topic's tasks to their workers, and returns the other tasks.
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

// run returns once the partition is revoked. Its writes continue until working ends, so that the pacer's counts are released.
func (w *overflowWorker) run(working context.Context) {
	owned := w.owner.Context()
	for w.awaitWork(owned) && w.awaitTurn(owned) && w.step(working) {
	}
	if w.current != nil {
		w.current.span.End()
	}
	// Discard the remaining tasks. The partition's next owner reads them again.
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
		if !background.Await(ctx, w.share.freed) {
			return false
		}
	}
	return true
}

// awaitTurn pauses if new events are behind, and refreshes the endpoint cache.
func (w *overflowWorker) awaitTurn(ctx context.Context) bool {
	if busyAt := w.busyAt.Load(); busyAt != nil && time.Since(*busyAt) < yieldTime && !background.Sleep(ctx, yieldTime) {
		return false
	}
	if time.Since(w.refreshedAt) < cacheMaxAge {
		return true
	}
	w.refreshedAt = time.Now()
	return w.retryUntilDone(ctx, "read the endpoints", w.EndpointCache.Refresh) == nil
}

// step expands and writes one batch, and sets the checkpoint. It returns false if the partition is being revoked.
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

// fill expands events until the step's limits are reached, the pacer has no room, or no event is left.
func (w *overflowWorker) fill(out *output) {
	for filtering := stepFiltering; w.task != nil; {
		if w.current == nil {
			w.open(out)
		}
		if x := w.current; x != nil && !w.EndpointCache.Erased(x.GetTenant(), x.ref) {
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

// open decodes the task into current. It leaves current nil if the event is invalid or erased.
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
	// Endpoints are processed in id order, so a previous owner's checkpoint stays valid even if endpoints were added or
	// deleted.
	w.current, w.lastDone = x, w.task.Checkpointed()
	x.subscribers = slices.DeleteFunc(x.subscribers, func(e *endpoint.Endpoint) bool { return e.ID <= w.lastDone })
	slices.SortFunc(x.subscribers, func(a, b *endpoint.Endpoint) int { return strings.Compare(a.ID, b.ID) })
	x.logged, x.matched = w.lastDone != "", w.lastDone != ""
	x.span = w.Tracer.FanOut(x.source, x.Event)
}

// advance creates deliveries while the pacer has room, and returns how much of the filtering allowance it used.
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
