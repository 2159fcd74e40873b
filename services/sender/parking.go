package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// maxMemoryWait is the longest that a job should wait in memory, where it takes up its partition's window.
const maxMemoryWait = 2 * time.Second

// parkIfNeeded parks a lane's jobs if mustPark says so. It parks nothing while SQL is down: that would free no memory, and the
// jobs could not be sent until SQL is back.
func (s *scheduler) parkIfNeeded(l *lane, now time.Time) {
	// Jobs that need no request end quickly.
	if l.queue.state == inMemory && len(l.queue.jobs) > 0 && !s.storeDown.Load() && l.gate.skipReason == delivery.NoReason &&
		l.mustPark(now, l.check(now), len(l.queue.jobs), !s.slots.hasRoom(s.rank(l, l.head().size, now))) {
		l.queue.spill()
	}
}

// parkStarved runs parkIfNeeded and storeIfNeeded on the lanes that are ready but have no slot. They have no timer to do it.
func (s *scheduler) parkStarved(now time.Time) {
	for r := rankFirst; r < ranks; r++ {
		if s.slots.hasRoom(r) {
			continue
		}
		for l := range s.ready.all(r) {
			s.parkIfNeeded(l, now)
			s.storeIfNeeded(l, now)
		}
	}
	s.signalWorkers()
}

// mustPark reports whether that number of waiting jobs would hold up the partition's other endpoints if they stayed in memory.
// starved is true if the sender has no free slot for the lane's rank.
func (l *lane) mustPark(now time.Time, w wait, jobs int, starved bool) bool {
	// A lane that only waits for our CPU is not slow, so its backlog stays in Kafka.
	if w.state == open && !starved {
		return false
	}
	turns := l.turnsFor(jobs)
	requests, requestTime := l.gate.concurrency, l.stats.requestTime(now)
	if starved {
		requests = l.stats.inFlight
	}
	perTurn := max(requestTime/time.Duration(max(requests, 1)), l.gate.interval)
	// Park if the last job would wait too long: for the gate to open, and then for the jobs ahead of it.
	// The gate's wait is subtracted, because it can be "forever", and a sum would overflow.
	if time.Duration(turns)*perTurn > maxMemoryWait-w.expected {
		return true
	}
	// Large records can fill the window with less than maxMemoryWait of work. Then park any lane that will not empty at once.
	needsSeveralRounds := turns > requests && (requestTime >= fastResponse || l.gate.interval > 0)
	untried := starved && l.stats.inFlight == 0 && l.stats.responseTime == 0
	lingers := needsSeveralRounds || requestTime >= slowResponse || untried || w.state.isHold()
	return lingers && l.owner.Full()
}
