package sender

import (
	"runtime"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/delivery"
)

const (
	// tick is how often the lanes that wait are looked at.
	tick = 25 * time.Millisecond
	// freshPerCore is how many requests to near endpoints keep one core busy. More
	// would only wait for the processor, each on a connection of its own.
	freshPerCore = 64
)

// rank orders the claims on a sender's slots. Each lower rank may fill a quarter
// less of them, so endpoints that hang never take the slots of those that answer.
type rank int

const (
	// rankFirst is the first request of an endpoint that is not known to be slow.
	rankFirst rank = iota
	// rankProven is a further request of one that answers promptly, or the first of a slow one.
	rankProven
	// rankDoubtful is a further request of one that is slow, silent or new.
	rankDoubtful
	ranks
)

// turn is a job that has been given a slot.
type turn struct {
	job
	// ending, if set, ends the job without a request.
	ending delivery.Reason

	lane *lane
	// freshIn is the tick in which the turn was counted as fresh, or 0.
	freshIn int
}

// scheduler decides which job goes next. Lanes take turns, within their own
// limits and within the sender's.
type scheduler struct {
	admit func(endpointID string) admission
	// work returns how long the attempt took, or 0 if it made none.
	work         func(turn) time.Duration
	slots        int
	maxParkedAge time.Duration
	// chores has a value while the keeper may have work.
	chores chan struct{}
	// stirred has a value once a lane has begun to wait.
	stirred chan struct{}
	workers sync.WaitGroup

	mu    sync.Mutex
	lanes map[laneKey]*lane
	// waiting has the lanes with jobs, in memory or parked.
	waiting map[*lane]struct{}
	// ready lists, by rank, the lanes that could start a job when they were listed.
	ready [ranks][]*lane
	load  int
	// stocked is the lanes' stockWeight at the last tick, and what was read since.
	stocked int
	// fresh counts the requests to near endpoints that began in this tick and the last.
	fresh      [2]int
	freshLimit int
	ticks      int
	todo       chores
}

func newScheduler(config Config, admit func(string) admission, work func(turn) time.Duration) *scheduler {
	return &scheduler{
		admit: admit, work: work, slots: config.MaxInFlight, maxParkedAge: config.MaxParkedAge,
		chores: make(chan struct{}, 1), stirred: make(chan struct{}, 1),
		lanes: map[laneKey]*lane{}, waiting: map[*lane]struct{}{},
		freshLimit: freshPerCore * runtime.GOMAXPROCS(0), ticks: 1,
	}
}

// add queues or parks the jobs, and starts what may start. It does not block.
func (s *scheduler) add(jobs []job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for _, j := range jobs {
		l := s.laneOf(j.lane())
		l.allowed = s.admit(l.endpointID)
		if l.parking() {
			s.park(l, j)
			continue
		}
		if len(l.queue) == 0 {
			// An idle spell earns no burst.
			l.nextStart = latest(l.nextStart, now)
		}
		l.queue = append(l.queue, j)
		s.offer(l, now)
	}
	s.dispatch(now)
}

func (s *scheduler) laneOf(key laneKey) *lane {
	l := s.lanes[key]
	if l == nil {
		l = &lane{laneKey: key, allowed: s.admit(key.endpointID)}
		s.lanes[key] = l
	}
	if len(s.waiting) == 0 {
		signal(s.stirred)
	}
	s.waiting[l] = struct{}{}
	return l
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// ending is the reason for which the lane's next job needs no request, if there is one.
func (s *scheduler) ending(l *lane, now time.Time) delivery.Reason {
	switch head := l.queue[0]; {
	case l.allowed.cancellations.Cover(head.delivery):
		return delivery.Cancelled
	case l.allowed.ending == delivery.NoReason && head.parked() && now.Sub(head.since) > s.maxParkedAge:
		return delivery.WaitedTooLong
	}
	return l.allowed.ending
}

// claim returns the rank of the lane's next job, or false if none may start.
func (s *scheduler) claim(l *lane, now time.Time) (rank, bool) {
	switch {
	case len(l.queue) == 0:
		return 0, false
	case s.ending(l, now) == delivery.NoReason:
		return s.rank(l, now), l.mayStart(now)
	case l.endings == 0:
		// These jobs are never parked, so behind requests that hang they would fill the window.
		return rankFirst, true
	}
	return rankProven, true
}

// rank keeps the last quarter of the slots from large requests to endpoints that
// have never answered: one event, sent to a few dozen that hang, would fill it.
func (s *scheduler) rank(l *lane, now time.Time) rank {
	if l.answerTime == 0 && l.queue[0].weight() > 1 && !s.hasRoom(rankProven) {
		return max(l.rank(now), rankProven)
	}
	return l.rank(now)
}

func (s *scheduler) offer(l *lane, now time.Time) {
	if r, ok := s.claim(l, now); ok && !l.listed[r] {
		l.listed[r], s.ready[r] = true, append(s.ready[r], l)
	}
}

func (s *scheduler) hasRoom(r rank) bool { return s.load*4 < s.slots*(4-int(r)) }

// next takes the turn that is due, if one is.
func (s *scheduler) next(now time.Time) (turn, bool) {
	for r := rankFirst; r < ranks && s.fresh[0]+s.fresh[1] < s.freshLimit && s.hasRoom(r); {
		if len(s.ready[r]) == 0 {
			r++
			continue
		}
		l := s.ready[r][0]
		l.listed[r], s.ready[r] = false, s.ready[r][1:]
		if current, ok := s.claim(l, now); ok && current <= r {
			return s.start(l, now), true
		}
		s.offer(l, now)
	}
	return turn{}, false
}

func (s *scheduler) start(l *lane, now time.Time) turn {
	t := turn{ending: s.ending(l, now), lane: l}
	t.job = l.pop()
	if l.flushing = t.ending != delivery.NoReason; l.flushing {
		l.endings++
	} else {
		l.started(now)
	}
	s.load += t.weight()
	if l.flushing || l.answerTime < nearAnswer {
		t.freshIn = s.ticks
		s.fresh[s.ticks%2]++
	}
	s.offer(l, now)
	s.restock(l, now)
	return t
}

func (s *scheduler) dispatch(now time.Time) {
	for t, ok := s.next(now); ok; t, ok = s.next(now) {
		s.workers.Go(func() {
			for t, more := t, true; more; {
				t, more = s.exchange(t, s.work(t))
			}
		})
	}
}

// exchange gives back a turn's slot, and takes the next turn for its worker.
func (s *scheduler) exchange(done turn, took time.Duration) (turn, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, l := time.Now(), done.lane
	s.load -= done.weight()
	if done.freshIn > 0 && s.ticks-done.freshIn < 2 {
		s.fresh[done.freshIn%2]--
	}
	if done.ending == delivery.NoReason {
		l.ended(now, took)
	} else {
		l.endings--
	}
	if len(l.queue) > 0 {
		// The attempt may have disabled the endpoint, or been asked to hold off.
		l.allowed = s.admit(l.endpointID)
		s.offer(l, now)
	}
	t, ok := s.next(now)
	s.dispatch(now)
	return t, ok
}
