package sender

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// turn is a job that has passed its gate and been given slots, or a batch of them.
type turn struct {
	jobs []job
	// skipReason, if set, ends the job without a request.
	skipReason delivery.Reason
	// policy is the endpoint's policy when the job passed the gate.
	policy    policy
	startedAt time.Time
	trial     bool
	// delivering and flaky are copied from the lane's grace state.
	delivering, flaky bool

	from  *lane
	slots slots
}

// outcome is how a turn ended.
type outcome struct {
	kind outcomeKind
	// took is how long it took to make the body and the attempt. So a lane with costly bodies is parked like a slow one.
	took time.Duration
	// fault is the kind of fault, if the turn faulted.
	fault health.WaitReason
	// unsent are the jobs that go back to their queue.
	unsent []job
}

type outcomeKind int

const (
	// noRequest is a job that was skipped, whose row or partition is gone, or whose gate has shut meanwhile.
	noRequest outcomeKind = iota
	attempted
	// faulted is a request that failed on our side, and does not count as an attempt.
	faulted
)

// dispatch starts a worker for each turn that is due.
func (s *scheduler) dispatch(now time.Time) {
	for t, ok := s.next(now); ok; t, ok = s.next(now) {
		s.startWorker(t)
	}
	s.signalWorkers()
}

// startWorker starts a goroutine that runs first, and then further turns until none is ready.
func (s *scheduler) startWorker(first turn) {
	s.workers.Go(func() {
		for t, more := first, true; more; {
			t, more = s.finishAndNext(t, s.work(t))
		}
	})
}

// next starts the highest-ranked turn that is ready, if there is one and it has slots.
func (s *scheduler) next(now time.Time) (turn, bool) {
	for r := rankFirst; r < ranks && !s.slots.cpuBusy() && s.slots.hasRoom(r); {
		l := s.ready.pop(r)
		if l == nil {
			r++
			continue
		}
		if next := s.readiness(l, l.check(now), now); next.jobs > 0 && next.rank <= r && !l.owner.Leaving() {
			return s.start(l, next.jobs, now), true
		}
		s.reschedule(l, now)
	}
	return turn{}, false
}

func (s *scheduler) start(l *lane, count int, now time.Time) turn {
	t := turn{skipReason: l.skipReason(l.head(), now, s.maxParkedAge), policy: l.gate.policy, startedAt: now, from: l}
	t.jobs = l.take(count, now)
	size := 0
	for _, j := range t.jobs {
		size += j.size
	}
	weight := weightOf(count, size)
	l.batch.lastSize, l.batch.skipsWait, l.batch.filling = size/count, false, nil
	if l.skipping = t.skipReason != delivery.NoReason; l.skipping {
		l.skips++
	} else {
		t.trial, t.delivering, t.flaky = l.gate.pass(now), l.gate.grace.delivering, l.gate.grace.flaky()
		l.stats.started(now)
	}
	t.slots = s.slots.acquire(weight, l.skipping || l.stats.isFast(now))
	l.ready.tenant.slots += weight
	s.reschedule(l, now)
	return t
}

// finishAndNext ends a turn, and takes the next one for the same worker.
func (s *scheduler) finishAndNext(done turn, result outcome) (next turn, ok bool) {
	s.update(func(now time.Time) {
		s.finish(done, result, now)
		next, ok = s.next(now)
	})
	return next, ok
}

func (s *scheduler) finish(t turn, result outcome, now time.Time) {
	l := t.from
	s.slots.release(t.slots)
	l.ready.tenant.slots -= t.slots.count
	if t.skipReason == delivery.NoReason {
		l.stats.ended(now, result.took)
	} else {
		l.skips--
	}
	if t.trial {
		l.gate.inTrial = false
	}
	switch result.kind {
	case attempted:
		s.holds.faultPassed(l)
	case faulted:
		l.gate.backOff(now, t.trial, s.holds.minPause())
		l.gate.backoff.reason = result.fault
	}
	if t.jobs[0].key != nil {
		l.ordered.endTurn(t.jobs, now)
	} else {
		l.queue.pushFront(result.unsent...)
	}
	if clear(t.jobs); l.hasJobs() {
		// The attempt may have disabled the endpoint, or got a Retry-After.
		s.refresh(l, now)
	} else {
		s.holds.note(l)
		delete(s.waiting, l)
	}
}

// stillOpen checks the gate again, for a turn that had to wait.
func (s *scheduler) stillOpen(t turn) (isOpen bool) {
	s.update(func(now time.Time) {
		l := t.from
		s.refresh(l, now)
		state := l.check(now).state
		isOpen = l.gate.endpoint == t.policy.endpoint && l.gate.skipReason == delivery.NoReason && state != retryAfter &&
			(t.trial || !l.gate.hold().isHold()) && !slices.ContainsFunc(t.jobs, func(j job) bool { return l.gate.cancellations.Cover(j.delivery) })
	})
	return isOpen
}

// withGrace calls step, under the lock, with the grace state of the turn's lane. If the endpoint was enabled again since the
// turn began, step gets a throwaway one.
func (s *scheduler) withGrace(t turn, step func(*grace)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if gate := &t.from.gate; gate.health.Epoch == t.policy.health.Epoch {
		step(&gate.grace)
	} else {
		step(&grace{})
	}
}
