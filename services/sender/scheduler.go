package sender

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// tick is how often timers fire while there is work.
const tick = 25 * time.Millisecond

// scheduler decides which job runs next. Every change to a lane ends in reschedule, which either lists the lane as ready or
// sets its timer, so the scheduler does not have to scan all lanes for work.
type scheduler struct {
	// policyOf is endpointView.policy, and work is sender.deliver.
	policyOf     func(endpointID string, knownSince time.Time) policy
	work         func(turn) outcome
	maxParkedAge time.Duration
	storeDown    *atomic.Bool
	// backlogWork and keyQueueWork wake the workers that run SQL.
	backlogWork, keyQueueWork chan struct{}
	// parkingBehind and storingBehind are true while more jobs wait for those workers than they write in one round.
	parkingBehind, storingBehind atomic.Bool
	// wake ends the sleep of run.
	wake    chan struct{}
	workers sync.WaitGroup

	mu       sync.Mutex
	lanes    map[laneKey]*lane
	slots    slotLimiter
	ready    readyLanes
	timers   timers
	backlog  backlogOps
	keyQueue keyQueueOps
	swept    sweptQueues
	holds    heldLanes
	// waiting has the lanes with jobs, in memory or parked.
	waiting map[*lane]struct{}
	asleep  bool
}

func newScheduler(config Config, policyOf func(string, time.Time) policy, work func(turn) outcome) *scheduler {
	return &scheduler{
		policyOf: policyOf, work: work, maxParkedAge: config.MaxParkedAge, storeDown: new(atomic.Bool),
		backlogWork: make(chan struct{}, 1), keyQueueWork: make(chan struct{}, 1), wake: make(chan struct{}, 1),
		swept: sweptQueues{orderedLanes: map[*lane]struct{}{}},
		lanes: map[laneKey]*lane{}, waiting: map[*lane]struct{}{}, slots: newSlotLimiter(config.MaxInFlight),
		ready: readyLanes{tenants: map[string]*tenantShare{}}, holds: newHeldLanes(),
	}
}

// update runs step under the lock, and then starts any jobs that have become ready.
func (s *scheduler) update(step func(now time.Time)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	step(now)
	s.dispatch(now)
	// A job that has started at once needs no timer.
	if s.asleep && (len(s.waiting) > 0 || s.holds.recovered) {
		s.asleep = false
		background.Signal(s.wake)
	}
}

// updateEach is update for many items. It releases the lock after every few, so that other lanes' requests go on.
func updateEach[T any](s *scheduler, items []T, step func(item T, now time.Time)) {
	const atOnce = 128
	for some := range slices.Chunk(items, atOnce) {
		s.update(func(now time.Time) {
			for _, item := range some {
				step(item, now)
			}
		})
	}
}

// updateLanes is updateEach for one of the scheduler's sets of lanes. It passes over those that leave the set meanwhile.
func (s *scheduler) updateLanes(set map[*lane]struct{}, step func(l *lane, now time.Time)) {
	s.mu.Lock()
	lanes := slices.AppendSeq(make([]*lane, 0, len(set)), maps.Keys(set))
	s.mu.Unlock()
	updateEach(s, lanes, func(l *lane, now time.Time) {
		if _, stays := set[l]; stays {
			step(l, now)
		}
	})
}

// add queues or parks the jobs. It does not block.
func (s *scheduler) add(jobs []job) {
	s.update(func(now time.Time) {
		for _, j := range jobs {
			l := s.laneOf(j.lane(), now)
			if !l.queue.hasJobs() && (l.order == nil || l.order.directJobs+l.order.freeRows == 0) {
				// An idle lane does not save up its rate limit for a burst.
				l.gate.nextStart = latest(l.gate.nextStart, now)
			}
			if l.usedAt = now; j.delivery.GetOrdered() {
				s.orderOf(l).push(j)
				s.keyQueue.toRead.noteUse(l)
			} else {
				l.queue.push(j)
			}
			l.batch.noteAdded(j)
			s.refresh(l, now)
		}
	})
}

func (s *scheduler) laneOf(key laneKey, now time.Time) *lane {
	l := s.lanes[key]
	if l == nil {
		l = &lane{laneKey: key, queue: queue{backlog: &s.backlog}, createdAt: now, usedAt: now}
		s.lanes[key] = l
	}
	return l
}

// refresh applies the endpoint's current policy to the lane, and reschedules it.
func (s *scheduler) refresh(l *lane, now time.Time) {
	p := s.policyOf(l.endpointID, l.createdAt)
	if l.order != nil && l.order.known.rows > 0 && p.endpoint != l.gate.endpoint {
		// The endpoint may no longer want an order.
		l.order.readBy(now)
	}
	l.gate.apply(p, now)
	s.reschedule(l, now)
}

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
	if l.order != nil {
		s.prefetchKeys(l, now)
	}
	w := l.check(now)
	next := s.readiness(l, w, now)
	if l.order != nil {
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

// close drops a lane that is idle, or whose partition is being revoked. Its requests in flight still finish.
func (s *scheduler) close(l *lane) {
	if l.queue.state == closed {
		return
	}
	l.queue.close()
	l.order.close()
	delete(s.swept.orderedLanes, l)
	s.timers.cancel(l)
	s.ready.forget(l)
	s.holds.note(l)
	delete(s.waiting, l)
	delete(s.lanes, l.laneKey)
}

// run fires the timers until ctx ends. It sleeps while no timer is due soon.
func (s *scheduler) run(ctx context.Context) {
	background.Every(ctx, tick, func(ctx context.Context) {
		if sleep := s.advance(); sleep > 0 {
			select {
			case <-s.wake:
			case <-time.After(sleep):
			case <-ctx.Done():
			}
		}
	})
}

// advance runs one tick, and returns how long the scheduler may sleep before the next.
func (s *scheduler) advance() (sleep time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.slots.tick()
	s.retryUnreachable(now)
	for l := s.timers.popDue(now); l != nil; l = s.timers.popDue(now) {
		s.parkIfNeeded(l, now)
		s.storeIfNeeded(l, now)
		l.batch.hurried = l.gate.batch.On() && l.owner.Full()
		s.reschedule(l, now)
	}
	s.dispatch(now)
	s.parkStarved(now)
	if sleep = s.timers.untilNext(now); s.slots.used > 0 && len(s.waiting) > 0 || s.holds.recovered || sleep <= tick {
		sleep = 0
	}
	s.asleep = sleep > 0
	return sleep
}

// waitingEndpoints lists the endpoints that have jobs.
func (s *scheduler) waitingEndpoints() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	endpointIDs := make([]string, 0, len(s.waiting))
	for l := range s.waiting {
		endpointIDs = append(endpointIDs, l.endpointID)
	}
	return endpointIDs
}

// usage is the fraction of the slots that requests have taken.
func (s *scheduler) usage() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return float64(s.slots.used) / float64(s.slots.size)
}

func (s *scheduler) hasJobs() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.waiting) > 0
}

// refreshAll applies the current policies to all lanes that have jobs.
func (s *scheduler) refreshAll() { s.updateLanes(s.waiting, s.refresh) }
