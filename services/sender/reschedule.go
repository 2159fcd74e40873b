package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// refresh applies the endpoint's current policy to the lane, and reschedules it.
func (s *scheduler) refresh(l *lane, now time.Time) {
	p := s.policyOf(l.endpointID, l.createdAt)
	if l.ordered != nil && l.ordered.index.rows > 0 && p.endpoint != l.gate.endpoint {
		// The endpoint may no longer be ordered.
		l.ordered.readBy(now)
	}
	l.gate.apply(p, now)
	s.reschedule(l, now)
}

// refreshAll applies the current policies to all lanes that have jobs.
func (s *scheduler) refreshAll() { s.updateLanes(s.waiting, s.refresh) }

// reschedule arranges the lane's next step: it lists the lane as ready or sets its timer, and may request rows from SQL.
func (s *scheduler) reschedule(l *lane, now time.Time) {
	if l.owner.Leaving() {
		s.close(l)
	}
	s.holds.note(l)
	if !l.hasJobs() {
		delete(s.waiting, l)
		return
	}
	s.waiting[l] = struct{}{}
	if l.ordered != nil {
		s.prefetchKeys(l, now)
	}
	w := l.check(now)
	next := s.readiness(l, w, now)
	if l.ordered != nil {
		s.timers.wakeBy(l, l.orderWakeup(next.jobs > 0, now))
	}
	l.skipping = l.skipping && (next.jobs > 0 || l.head() == nil)
	s.prefetch(l, w, next.jobs > 0, now)
	if next.jobs > 0 {
		s.ready.push(l, next.rank)
	} else {
		s.timers.wakeBy(l, next.batchDueAt)
		s.timers.wakeBy(l, s.nextWakeup(l, w, now))
	}
}

// readiness describes a lane's next turn.
type readiness struct {
	// jobs is how many it would take, or 0 if it may not start.
	jobs int
	rank rank
	// batchDueAt is set if it waits only for its batch to fill.
	batchDueAt time.Time
}

func (s *scheduler) readiness(l *lane, w wait, now time.Time) readiness {
	switch head := l.head(); {
	case head == nil:
	case l.skipReason(head, now, s.maxParkedAge) != delivery.NoReason:
		// Jobs that need no request are not parked. If they waited behind requests that hang, they would fill the window.
		if l.skips == 0 {
			return readiness{jobs: 1, rank: rankFirst}
		}
		return readiness{jobs: 1, rank: rankProven}
	case w.state != open:
	case !l.gate.batch.On():
		return readiness{jobs: 1, rank: s.rank(l, head.size, now)}
	default:
		count, dueAt := l.nextBatch(now, s.maxParkedAge)
		return readiness{count * countIf(dueAt.IsZero()), s.rank(l, head.size, now), dueAt}
	}
	return readiness{}
}

// rank is the priority of the lane's next request, given the size of its first payload. A large request may not use the last quarter
// of the slots if its endpoint has never responded, or its tenant already has a quarter. Otherwise one large event, sent to a few dozen
// endpoints that hang, would take every slot.
func (s *scheduler) rank(l *lane, size int, now time.Time) rank {
	if !s.slots.hasRoom(rankProven) && weightOf(l.jobsPerTurn(), size*l.jobsPerTurn()) > 1 && !l.gate.isPull() &&
		(l.stats.responseTime == 0 || s.ready.shareOf(l).slots*4 > s.slots.size) {
		return max(l.stats.rank(now), rankProven)
	}
	return l.stats.rank(now)
}

// nextWakeup is when to reschedule a lane whose queue cannot start a job. It is zero if the queue needs no timer.
func (s *scheduler) nextWakeup(l *lane, w wait, now time.Time) time.Time {
	var wakeup time.Time
	switch jobs := l.queue.jobs; {
	case len(jobs) == 0:
		return wakeup
	case !jobs[len(jobs)-1].parked():
		wakeup = now.Add(l.parkingCheckInterval())
	default:
		wakeup = jobs[0].since.Add(s.maxParkedAge)
	}
	return earliest(wakeup, w.until)
}
