package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// turn is a job that has passed its gate and been given slots.
type turn struct {
	job
	// skipReason, if set, ends the job without a request.
	skipReason delivery.Reason
	// policy is the one that it passed under.
	policy    policy
	startedAt time.Time
	trial     bool
	// delivering and flaky are what its lane knew of the endpoint.
	delivering, flaky bool

	from  *lane
	slots slots
}

// outcome is how a turn ended.
type outcome struct {
	kind outcomeKind
	// took is how long the attempt took, if there was one.
	took time.Duration
}

type outcomeKind int

const (
	// noRequest is a job that was skipped, or is no longer ours.
	noRequest outcomeKind = iota
	attempted
	// postponed goes back to its queue, because the gate has shut meanwhile.
	postponed
	// faulted goes back to its queue, because a fault of ours kept it from being an attempt.
	faulted
)

// dispatch starts a worker for each turn that is due.
func (s *scheduler) dispatch(now time.Time) {
	for t, ok := s.next(now); ok; t, ok = s.next(now) {
		s.startWorker(t)
	}
	s.signalBacklog()
}

// startWorker goes on for as long as it finds further turns.
func (s *scheduler) startWorker(first turn) {
	s.workers.Go(func() {
		for t, more := first, true; more; {
			t, more = s.finishAndNext(t, s.work(t))
		}
	})
}

// next takes the turn that is due, if one is.
func (s *scheduler) next(now time.Time) (turn, bool) {
	for r := rankFirst; r < ranks && !s.slots.cpuBusy() && s.slots.hasRoom(r); {
		l := s.ready.pop(r)
		if l == nil {
			r++
			continue
		}
		if current, ok := s.readyRank(l, l.check(now), now); ok && current <= r && !l.owner.Leaving() {
			return s.start(l, now), true
		}
		s.reschedule(l, now)
	}
	return turn{}, false
}

func (s *scheduler) start(l *lane, now time.Time) turn {
	t := turn{skipReason: l.skipReason(now, s.maxParkedAge), policy: l.gate.policy, startedAt: now, from: l}
	t.job = l.queue.pop()
	weight := t.weight()
	if l.skipping = t.skipReason != delivery.NoReason; l.skipping {
		l.skips++
	} else {
		t.trial, t.delivering, t.flaky = l.gate.pass(now), l.gate.grace.delivering, l.gate.grace.flaky()
		l.stats.started(now)
	}
	t.slots = s.slots.acquire(weight, l.skipping || l.stats.responseTime < fastResponse)
	l.ready.tenant.slots += weight
	s.reschedule(l, now)
	return t
}

// finishAndNext ends a turn, and takes the next for its worker.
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
		l.gate.backOff(now, t.trial, s.holds.leastPause())
		fallthrough
	case postponed:
		l.queue.pushFront(t.job)
	}
	if l.queue.hasJobs() {
		// The attempt may have disabled the endpoint, or been asked to hold off.
		s.refresh(l, now)
	} else {
		s.holds.note(l)
	}
}

// stillOpen passes the gate again, for a turn that was held up before its request.
func (s *scheduler) stillOpen(t turn) (isOpen bool) {
	s.update(func(now time.Time) {
		l := t.from
		s.refresh(l, now)
		state := l.check(now).state
		isOpen = l.gate.endpoint == t.policy.endpoint && l.gate.skipReason == delivery.NoReason && !l.gate.cancellations.Cover(t.delivery) &&
			state != retryAfter && (t.trial || !l.gate.hold().isHold())
	})
	return isOpen
}

// withGrace hands step the grace period of a turn's lane, or a blank one if the endpoint has been enabled anew since.
func (s *scheduler) withGrace(t turn, step func(*grace)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if gate := &t.from.gate; gate.health.Epoch == t.policy.health.Epoch {
		step(&gate.grace)
	} else {
		step(&grace{})
	}
}
