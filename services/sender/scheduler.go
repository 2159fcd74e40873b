package sender

import (
	"context"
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
	// backlogWork wakes the backlog worker.
	backlogWork chan struct{}
	// parkingBehind is true while more jobs wait to be parked than the backlog worker writes in one round.
	parkingBehind atomic.Bool
	// wake ends the sleep of run.
	wake    chan struct{}
	workers sync.WaitGroup

	mu      sync.Mutex
	lanes   map[laneKey]*lane
	slots   slotLimiter
	ready   readyLanes
	timers  timers
	backlog backlogOps
	holds   heldLanes
	// waiting has the lanes with jobs, in memory or parked.
	waiting map[*lane]struct{}
	asleep  bool
}

func newScheduler(config Config, policyOf func(string, time.Time) policy, work func(turn) outcome) *scheduler {
	return &scheduler{
		policyOf: policyOf, work: work, maxParkedAge: config.MaxParkedAge, storeDown: new(atomic.Bool),
		backlogWork: make(chan struct{}, 1), wake: make(chan struct{}, 1),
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

// add queues or parks the jobs. It does not block.
func (s *scheduler) add(jobs []job) {
	s.update(func(now time.Time) {
		for _, j := range jobs {
			l := s.laneOf(j.lane(), now)
			if !l.queue.hasJobs() {
				// An idle lane does not save up its rate limit for a burst.
				l.gate.nextStart = latest(l.gate.nextStart, now)
			}
			l.usedAt = now
			l.queue.push(j)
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
	l.gate.apply(s.policyOf(l.endpointID, l.createdAt), now)
	s.reschedule(l, now)
}

// reschedule arranges the lane's next step: it lists the lane as ready or sets its timer, and may request parked rows.
func (s *scheduler) reschedule(l *lane, now time.Time) {
	if l.owner.Leaving() {
		s.close(l)
	}
	s.holds.note(l)
	if !l.queue.hasJobs() {
		delete(s.waiting, l)
		return
	}
	s.waiting[l] = struct{}{}
	w := l.check(now)
	r, ready := s.readyRank(l, w, now)
	l.skipping = l.skipping && (ready || len(l.queue.jobs) == 0)
	s.prefetch(l, w, ready, now)
	if ready {
		s.ready.push(l, r)
	} else {
		s.timers.wakeBy(l, s.nextWakeup(l, w, now))
	}
}

// readyRank returns the rank of the lane's next job, or false if no job may start.
func (s *scheduler) readyRank(l *lane, w wait, now time.Time) (rank, bool) {
	switch {
	case len(l.queue.jobs) == 0:
		return 0, false
	case l.skipReason(now, s.maxParkedAge) == delivery.NoReason:
		return s.rank(l, now), w.state == open
	case l.skips == 0:
		// Jobs that need no request are not parked. If they waited behind requests that hang, they would fill the window.
		return rankFirst, true
	}
	return rankProven, true
}

// rank is the priority of the lane's next request. A large request may not use the last quarter of the slots if its endpoint
// has never responded, or its tenant already has a quarter. Otherwise one large event, sent to a few dozen endpoints that hang,
// would take every slot.
func (s *scheduler) rank(l *lane, now time.Time) rank {
	if l.queue.jobs[0].weight() > 1 && !s.slots.hasRoom(rankProven) &&
		(l.stats.responseTime == 0 || s.ready.shareOf(l).slots*4 > s.slots.size) {
		return max(l.stats.rank(now), rankProven)
	}
	return l.stats.rank(now)
}

// nextWakeup is when to reschedule a lane that cannot start a job. It is zero if the lane needs no timer.
func (s *scheduler) nextWakeup(l *lane, w wait, now time.Time) time.Time {
	var wakeup time.Time
	switch jobs := l.queue.jobs; {
	case len(jobs) == 0:
		return wakeup
	case !jobs[len(jobs)-1].parked():
		// Check on the next tick whether the jobs must be parked.
		return now.Add(tick / 2)
	default:
		wakeup = jobs[0].since.Add(s.maxParkedAge)
	}
	if !w.until.IsZero() && w.until.Before(wakeup) {
		return w.until
	}
	return wakeup
}

// close drops a lane that is idle, or whose partition is being revoked. Its requests in flight still finish.
func (s *scheduler) close(l *lane) {
	if l.queue.state == closed {
		return
	}
	l.queue.close()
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
func (s *scheduler) refreshAll() {
	s.update(func(now time.Time) {
		for l := range s.waiting {
			s.refresh(l, now)
		}
	})
}
