package sender

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
			if !l.queue.hasJobs() && (l.ordered == nil || l.ordered.directJobs+l.ordered.freeRows == 0) {
				// An idle lane does not save up its rate limit for a burst.
				l.gate.nextStart = latest(l.gate.nextStart, now)
			}
			if l.usedAt = now; j.delivery.GetOrdered() {
				s.orderedQueueOf(l).push(j)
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

// close drops a lane that is idle, or whose partition is being revoked. Its requests in flight still finish.
func (s *scheduler) close(l *lane) {
	if l.queue.state == closed {
		return
	}
	l.queue.close()
	l.ordered.close()
	delete(s.swept.orderedLanes, l)
	s.timers.cancel(l)
	s.ready.forget(l)
	s.holds.note(l)
	delete(s.waiting, l)
	delete(s.lanes, l.laneKey)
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
