package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// maxTurnsPerKey is how many turns of one key may wait in a full window.
const maxTurnsPerKey = 64

// orderWait checks the gate for ordered jobs. Unlike others, they wait while their endpoint is disabled.
func (l *lane) orderWait(now time.Time) wait {
	if l.gate.skipReason == delivery.EndpointDisabled {
		return wait{state: paused, expected: forever}
	}
	return l.check(now)
}

// storeIfNeeded moves ordered jobs to the key queue: all of them if the lane is slow, and otherwise those of keys with many waiting.
func (s *scheduler) storeIfNeeded(l *lane, now time.Time) {
	o := l.ordered
	if o == nil || o.directJobs == 0 || s.storeDown.Load() || l.gate.skipReason == delivery.EndpointDeleted {
		return
	}
	w, head := l.orderWait(now), l.head()
	starved := head != nil && !s.slots.hasRoom(s.rank(l, head.size, now))
	// Rows go before direct keys, which must not wait in memory until all are sent.
	superseded := o.freeRows > 0 && !o.free[classDirect].empty() && now.Sub(o.free[classDirect].items()[0].jobs[0].since) > maxMemoryWait
	if superseded || l.mustPark(now, w, o.directJobs, starved) {
		o.storeAll()
		return
	}
	holdsUpWindow := w.state == open && head == nil && l.owner.Full()
	for k := range o.inTurn {
		turns := l.turnsFor(len(k.jobs))
		if turnTime := max(l.stats.responseTime, now.Sub(k.takenAt)); !k.isStored && turns > 0 && (takesTooLong(turns, turnTime, l.stats.responseTime) ||
			holdsUpWindow && (turns > maxTurnsPerKey || turnTime >= slowResponse)) {
			o.store(k)
		}
	}
}

// takesTooLong reports whether a key's line would take too long: the current turn as long again as it has taken, and then the others.
func takesTooLong(turns int, current, usual time.Duration) bool {
	return current+time.Duration(turns-1)*usual > maxMemoryWait
}

// prefetchKeys requests rows of the key queue, or frees those that the lane cannot use soon.
func (s *scheduler) prefetchKeys(l *lane, now time.Time) {
	o, w := l.ordered, l.orderWait(now)
	switch {
	case l.gate.isPull():
		o.storeAll()
	case w.expected > prefetchTime && !l.skipping,
		// A row that was read without room may not stay, or each lane that waits for a slot would hold one.
		o.freeRows > 0 && s.backlog.prefetched > 2*sharedPrefetch && !s.slots.hasRoom(s.rank(l, o.lastSize, now)):
		o.unloadFree()
	case !o.reading && s.mayReadKeys(l, w, now):
		o.reading = true
		s.keyQueue.toRead.push(l)
	}
}

func (s *scheduler) mayReadKeys(l *lane, w wait, now time.Time) bool {
	o := l.ordered
	if o.dueAt.IsZero() || o.dueAt.After(now) || w.expected > prefetchTime || l.gate.isPull() || tooManyUnfinished(o.pendingOutcomes, o.lastSize) {
		return false
	}
	// Without room, one row is read at a time, and only if its request can start.
	if s.prefetchRoom(o.prefetched) <= o.lastSize {
		return o.usableRows(&l.gate) == 0 && w.state == open && s.slots.hasRoom(s.rank(l, o.lastSize, now))
	}
	return 2*o.usableRows(&l.gate) <= s.keyPrefetchTarget(l, w, now)
}

func (s *scheduler) keyPrefetchTarget(l *lane, w wait, now time.Time) int {
	o := l.ordered
	return max(min(l.jobsAhead(w, o.lastSize, now), o.freeRows+s.prefetchRoom(o.prefetched)/(o.lastSize+jobOverhead)), 1)
}

// orderWakeup is when the lane's ordered jobs must next be checked, or zero.
func (l *lane) orderWakeup(isReady bool, now time.Time) time.Time {
	o, w := l.ordered, l.orderWait(now)
	// A lane that only waits for its turn is left to parkStarved. A flood has tens of thousands, whose timers would take a core.
	onlyWaitsItsTurn := isReady && len(o.inTurn) == 0 && o.freeRows == 0
	switch {
	case o.directJobs > 0 && !onlyWaitsItsTurn:
		return earliest(now.Add(l.parkingCheckInterval()), w.until)
	case !w.until.IsZero():
		return w.until
	case o.dueAt.IsZero() || o.dueAt.After(now):
		return o.dueAt
	case w.state == open && !o.reading && o.usableRows(&l.gate) == 0:
		// It waits for memory or a slot.
		return now.Add(prefetchTime)
	}
	return time.Time{}
}
