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
	// catalogFreshFor is how long an event that waits in memory can miss an erasure.
	catalogFreshFor = time.Second
)

// stream expands the events of one overflow partition in order, in steps. A step may end within
// an event, and the commit then names the last endpoint that is done.
type stream struct {
	*fanout
	owner *consumer.Assignment
	tasks chan *consumer.Task
	pace  *pace

	// task is the one being expanded, if any. current is nil until it is opened.
	task    *consumer.Task
	current *expansion
	// lastDone is the id of the last endpoint that current has looked at.
	lastDone    string
	refreshedAt time.Time
}

// passToStreams returns the tasks that are not from the overflow topic.
func (f *fanout) passToStreams(ctx context.Context, tasks []*consumer.Task) []*consumer.Task {
	overflow := f.Kafka.Prefix.Overflow()
	return slices.DeleteFunc(tasks, func(task *consumer.Task) bool {
		if task.Topic == overflow {
			f.streamOf(ctx, task.Assignment()).tasks <- task
		}
		return task.Topic == overflow
	})
}

func (f *fanout) streamOf(ctx context.Context, owner *consumer.Assignment) *stream {
	if s := f.streams[owner]; s != nil {
		return s
	}
	maps.DeleteFunc(f.streams, func(gone *consumer.Assignment, _ *stream) bool { return gone.Context().Err() != nil })
	// The window keeps the channel from filling.
	s := &stream{fanout: f, owner: owner, tasks: make(chan *consumer.Task, windowRecords), pace: f.pacer.newPace(), refreshedAt: time.Now()}
	f.streams[owner] = s
	f.running.Go(func() { s.run(ctx) })
	return s
}

// run returns once the partition is no longer ours. Its writes outlive that, until working ends, so that the pacer hears of each.
func (s *stream) run(working context.Context) {
	owned := s.owner.Context()
	for s.awaitWork(owned) && s.awaitTurn(owned) && s.step(working) {
	}
	if s.current != nil {
		s.current.span.End()
	}
	// The next owner reads them again.
	<-owned.Done()
	for len(s.tasks) > 0 {
		<-s.tasks
	}
}

// awaitWork waits for an event, and for room for its next delivery.
func (s *stream) awaitWork(ctx context.Context) bool {
	if s.task == nil {
		select {
		case s.task = <-s.tasks:
		case <-ctx.Done():
			return false
		}
	}
	for s.current != nil && !s.pace.hasRoom(s.current.subscribers[0].ID) {
		if !awaitSignal(ctx, s.pace.freed) {
			return false
		}
	}
	return true
}

// awaitTurn gives way to new events, and brings the catalogue up to date.
func (s *stream) awaitTurn(ctx context.Context) bool {
	if busyAt := s.busyAt.Load(); busyAt != nil && time.Since(*busyAt) < yieldTime && !sleep(ctx, yieldTime) {
		return false
	}
	if time.Since(s.refreshedAt) < catalogFreshFor {
		return true
	}
	s.refreshedAt = time.Now()
	return s.insist(ctx, "read the endpoints", s.Catalog.Refresh) == nil
}

// step is false if the partition is going.
func (s *stream) step(ctx context.Context) bool {
	if s.processors.Acquire(s.owner.Context(), 1) != nil {
		return false
	}
	if !s.owner.Begin() {
		s.processors.Release(1)
		return false
	}
	defer s.owner.End()
	out := s.newOutput(ctx)
	s.fill(out)
	s.processors.Release(1)
	if !out.flush() {
		return false
	}
	if s.current != nil && s.lastDone != "" {
		s.task.Checkpoint(s.lastDone)
	}
	return true
}

// fill expands events until the step is used up, the senders have enough, or none is left.
func (s *stream) fill(out *output) {
	for filtering := stepFiltering; s.task != nil; {
		if s.current == nil {
			s.open(out)
		}
		if x := s.current; x != nil && !s.Catalog.Erased(x.GetTenant(), x.ref) {
			if filtering -= s.advance(out, filtering); len(x.subscribers) > 0 {
				return
			}
			x.end(out)
		}
		out.finishes(s.task)
		s.task, s.current = nil, nil
		if len(s.tasks) > 0 && len(out.tasks) < stepEvents {
			s.task = <-s.tasks
		}
	}
}

// open sets current, unless nothing is to come of the task.
func (s *stream) open(out *output) {
	e, err := s.restore(s.task.Record)
	if err != nil {
		s.refuse(e, err, out)
		return
	}
	x := s.newExpansion(e)
	if x == nil {
		return
	}
	// By id, so that an earlier owner's checkpoint holds however the endpoints have changed.
	s.current, s.lastDone = x, s.task.Checkpointed()
	x.subscribers = slices.DeleteFunc(x.subscribers, func(e *endpoint.Endpoint) bool { return e.ID <= s.lastDone })
	slices.SortFunc(x.subscribers, func(a, b *endpoint.Endpoint) int { return strings.Compare(a.ID, b.ID) })
	x.logged, x.matched = s.lastDone != "", s.lastDone != ""
	x.span = s.Tracer.FanOut(x.source, x.Event)
}

// advance makes deliveries while the senders have room, and returns how much of the allowance for filtering it used.
func (s *stream) advance(out *output, allowance int) (used int) {
	x, before, doneBefore := s.current, s.current.filtered.Steps(), s.lastDone
	for len(x.subscribers) > 0 && x.filtered.Steps()-before < allowance && s.pace.hasRoom(x.subscribers[0].ID) {
		to, wanted := x.filterNext()
		if s.lastDone = to.endpointID; !wanted {
			continue
		}
		if record := s.deliver(x, to); record != nil {
			wait := s.pace.wait(to.endpointID)
			s.senders.watch(out.records, record, wait, s.pace.take(to.endpointID, len(record.Value)))
		}
	}
	if s.lastDone != doneBefore {
		x.log(out)
	}
	return x.filtered.Steps() - before
}
