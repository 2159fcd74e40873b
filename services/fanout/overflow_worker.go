package fanout

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// A stop or a rebalance waits for one step. A step ends after stepEvents events, or stepFiltering filter evaluation steps.
	stepEvents, stepFiltering = 500, 300_000
	// skippedTenantCost is what a tenant that does not get a broadcast counts towards stepEvents.
	skippedTenantCost = 0.05
	// yieldTime is the pause before each step while new events wait.
	yieldTime = 100 * time.Millisecond
	// cacheMaxAge is how stale the endpoint cache may be, and so how long a waiting event can miss an erasure.
	cacheMaxAge = time.Second
)

// overflowWorkerKey gives a partition's long lists and its broadcasts a worker each, so that one tenant's events do not wait for them.
type overflowWorkerKey struct {
	owner *consumer.Assignment
	// shared is the records' sharedForm.
	shared string
}

// overflowWorker expands events of one overflow partition in order, in steps. A step may end within
// an event, and the commit then says how far it has come.
type overflowWorker struct {
	*fanout
	overflowWorkerKey
	tasks chan *consumer.Task
	share *pacerShare

	// task is the record being expanded, if any. event is nil until open has decoded it.
	task        *consumer.Task
	event       *eventCursor
	refreshedAt time.Time
}

// stepBudget is what is left of a step.
type stepBudget struct {
	events    float64
	filtering int
}

// passToOverflowWorkers hands the overflow topic's tasks to their workers, and returns the other tasks.
func (f *fanout) passToOverflowWorkers(ctx context.Context, tasks []*consumer.Task) []*consumer.Task {
	overflow := f.Kafka.Prefix.Overflow()
	return slices.DeleteFunc(tasks, func(task *consumer.Task) bool {
		if task.Topic == overflow {
			f.workerFor(ctx, overflowWorkerKey{task.Assignment(), sharedForm(task.Record)}).tasks <- task
		}
		return task.Topic == overflow
	})
}

func (f *fanout) workerFor(ctx context.Context, key overflowWorkerKey) *overflowWorker {
	if w := f.overflowWorkers[key]; w != nil {
		return w
	}
	maps.DeleteFunc(f.overflowWorkers, func(gone overflowWorkerKey, _ *overflowWorker) bool { return gone.owner.Context().Err() != nil })
	w := &overflowWorker{fanout: f, overflowWorkerKey: key, share: f.pacer.newShare(), refreshedAt: time.Now()}
	// The window keeps the channel from filling.
	w.tasks = make(chan *consumer.Task, windowRecords)
	f.overflowWorkers[key] = w
	f.running.Go(func() { w.run(ctx) })
	return w
}

// run returns once the partition is revoked. Its writes continue until working ends, so that the pacer's counts are released.
func (w *overflowWorker) run(working context.Context) {
	owned := w.owner.Context()
	for w.awaitWork(owned) && w.awaitTurn(owned) && w.step(working) {
	}
	if w.event != nil && w.event.current != nil {
		w.event.current.span.End()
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
	for w.event != nil && !w.share.hasRoom(w.event.nextEndpoint()) {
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
	return w.refreshIfStale(ctx, &w.refreshedAt)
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
	if w.event != nil {
		w.task.Checkpoint(w.event.checkpoint())
	}
	return true
}

// fill expands events until the step's limits are reached, the pacer has no room, or no event is left.
func (w *overflowWorker) fill(out *output) {
	for left := (stepBudget{stepEvents, stepFiltering}); w.task != nil; {
		if w.event == nil {
			w.open(out)
		}
		if w.event != nil && !w.expand(out, &left) {
			return
		}
		out.addTask(w.task)
		w.task, w.event = nil, nil
		if len(w.tasks) > 0 && len(out.tasks) < stepEvents {
			w.task = <-w.tasks
		}
	}
}

// open decodes the task into event. It leaves that nil if the record is invalid.
func (w *overflowWorker) open(out *output) {
	if e, err := w.restore(w.task.Record); err == nil {
		w.event, w.share.shared = w.openAt(e, w.task.Checkpointed()), w.shared != "" || e.isCopy
	} else {
		w.reject(e, err, out)
	}
}

// expand works on the current event, tenant by tenant, and reports whether it has finished.
func (w *overflowWorker) expand(out *output, left *stepBudget) bool {
	for e := w.event; len(e.tenants) > 0; e.nextTenant() {
		if e.current == nil {
			if left.events <= 0 {
				return false
			}
			if e.begin(w.expansionFor(e.tenants[0], e.acceptedEvent)); e.current == nil {
				left.events -= skippedTenantCost
				continue
			}
			// The log gets the payload even if there is no delivery for the pacer to count.
			left.events -= sendingCost(len(e.GetData()))
			e.current.span = w.Tracer.FanOut(e.source, e.current.Event)
		}
		x := e.current
		if w.EndpointCache.Erased(x.GetTenant(), x.ref) {
			x.span.End()
			continue
		}
		if left.filtering -= w.advance(out, left.filtering); len(x.subscribers) > 0 {
			return false
		}
		x.end(out)
	}
	switch {
	case w.shared == listForm:
		listsFannedOut.Inc()
	case w.shared == broadcastForm && audienceOf(w.event.source).until == "":
		broadcastsFannedOut.Inc()
	}
	return true
}

// advance creates deliveries while the pacer has room, and returns how much of the filtering budget it used.
func (w *overflowWorker) advance(out *output, allowed int) (used int) {
	e, x := w.event, w.event.current
	before, doneBefore := x.filtered.Steps(), e.lastDone
	for len(x.subscribers) > 0 && x.filtered.Steps()-before < allowed && w.share.hasRoom(x.subscribers[0].ID) {
		to, wanted := x.filterNext()
		if e.lastDone = to.endpoint.ID; !wanted {
			continue
		}
		if record := w.newDelivery(x, to); record != nil {
			wait := w.share.wait(to.endpoint.ID)
			w.senderProgress.watch(out.records, record, wait, w.share.take(to.endpoint.ID, len(record.Value)))
		}
	}
	if e.lastDone != doneBefore {
		x.log(out)
	}
	return x.filtered.Steps() - before
}
