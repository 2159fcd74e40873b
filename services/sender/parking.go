package sender

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	// A lane keeps about stockTime of work in memory, within mostStock jobs and stockSlots of weight.
	stockTime  = 500 * time.Millisecond
	mostStock  = 500
	stockSlots = 512
	// sharedSlots is the weight of stock beyond which each lane gets only an equal share of as much.
	sharedSlots = 16 * stockSlots
	// unsettledSlots bounds the weight of a lane's rows that wait for Kafka to take their outcomes, or to be deleted.
	unsettledSlots = 2 * stockSlots
)

// shelved is what a lane knows of its rows in the backlog.
type shelved struct {
	// unwritten counts the jobs that are on their way there.
	unwritten int
	// more says that rows may exist from cursor on.
	more   bool
	cursor int64
	// held has the offsets of the rows that were read and are not yet deleted.
	held map[int64]struct{}
	// ordered says that the keeper has been asked for more rows.
	ordered bool
	// flushing says that the last job ended without a request, as the next probably will.
	flushing bool
	// lastWeight is that of the job last read.
	lastWeight int
}

// parking reports whether rows are left to read, behind which new jobs are parked at once.
func (s *shelved) parking() bool { return s.more || s.unwritten > 0 }

// chores is what the keeper has to do.
type chores struct {
	toPark []job
	// toDelete have had their outcomes acknowledged.
	toDelete []job
	toStock  []*lane
}

func (s *scheduler) wakeKeeper() { signal(s.chores) }

func (s *scheduler) park(l *lane, j job) {
	l.unwritten++
	s.todo.toPark = append(s.todo.toPark, j)
	s.wakeKeeper()
}

// parkQueue parks all at once: parking each job only after it had waited would hold the window for as long.
func (s *scheduler) parkQueue(l *lane) {
	var kept []job
	for _, j := range l.queue {
		if j.parked() {
			kept = append(kept, j)
		} else {
			s.park(l, j)
		}
	}
	l.queue = kept
}

// stock is how many parked jobs the lane should have in memory. It is at least
// one, whose age tells when the lane's jobs have waited too long.
func (l *lane) stock(now time.Time) int {
	want := mostStock
	switch {
	case l.flushing:
	case l.lastWeight == 0, l.allowed.paused, l.allowed.notBefore.Sub(now) > stockTime:
		want = 1
	default:
		perJob := max(max(l.answerTime, l.silence(now))/time.Duration(l.allowed.concurrency), l.allowed.interval, time.Microsecond)
		if l.answerTime == 0 {
			perJob = max(perJob, stockTime/4)
		}
		want = min(int(stockTime/perJob), want)
		if l.allowed.interval == 0 {
			// Slots that were taken together come free together.
			want = max(want, l.workers)
		}
	}
	return max(min(want, stockSlots/max(l.lastWeight, 1)), 1)
}

// stock is the lane's own wish, cut down when many lanes have rows in memory.
func (s *scheduler) stock(l *lane, now time.Time) int {
	room := max(l.stockWeight()+sharedSlots-s.stocked, sharedSlots/max(len(s.waiting), 1))
	return max(min(l.stock(now), room/max(l.lastWeight, 1)), 1)
}

// stockWeight is roughly that of the parked jobs in the queue, but for the one that every lane needs.
func (l *lane) stockWeight() int { return max(min(len(l.queue), len(l.held))-1, 0) * l.lastWeight }

// restock asks for more rows once the lane has used half of its stock.
func (s *scheduler) restock(l *lane, now time.Time) {
	unsettled := (len(l.held) - len(l.queue) - l.workers) * l.lastWeight
	if l.more && !l.ordered && unsettled <= unsettledSlots && 2*len(l.queue) <= s.stock(l, now) {
		l.ordered, s.todo.toStock = true, append(s.todo.toStock, l)
		s.wakeKeeper()
	}
}

// finishParked is for a parked job whose outcome is acknowledged. It does not block.
func (s *scheduler) finishParked(j job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.todo.toDelete = append(s.todo.toDelete, j)
	s.wakeKeeper()
}

// takeChores hands over one round's work, and keeps the keeper awake if more is left.
func (s *scheduler) takeChores() chores {
	const parkedAtOnce, stockedAtOnce = 2000, 50
	s.mu.Lock()
	defer s.mu.Unlock()
	toPark, toStock := min(len(s.todo.toPark), parkedAtOnce), min(len(s.todo.toStock), stockedAtOnce)
	taken := chores{toPark: slices.Clone(s.todo.toPark[:toPark]), toDelete: s.todo.toDelete, toStock: s.todo.toStock[:toStock]}
	clear(s.todo.toPark[:toPark])
	s.todo = chores{toPark: s.todo.toPark[toPark:], toStock: s.todo.toStock[toStock:]}
	if len(s.todo.toPark)+len(s.todo.toStock) > 0 {
		s.wakeKeeper()
	}
	return taken
}

// noteParked takes the jobs that were on their way to the backlog.
func (s *scheduler) noteParked(jobs []job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for _, j := range jobs {
		if l := s.lanes[j.lane()]; l != nil {
			l.unwritten--
			// A record that an earlier owner had under way comes again, below the cursor.
			l.more, l.cursor = true, min(l.cursor, j.offset)
			s.restock(l, now)
		}
	}
}

func (s *scheduler) noteDeleted(jobs []job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range jobs {
		if l := s.lanes[j.lane()]; l != nil {
			delete(l.held, j.offset)
		}
	}
}

// strangers lists the shelves' endpoints that have no lane.
func (s *scheduler) strangers(owners map[int32]*consumer.Assignment, shelves []store.ShelfSize) (endpointIDs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, shelf := range shelves {
		if s.lanes[laneKey{owners[shelf.Partition], shelf.EndpointID}] == nil {
			endpointIDs = append(endpointIDs, shelf.EndpointID)
		}
	}
	return endpointIDs
}

// noteShelf takes the number of rows that a lane has, and has it read any that it does not know of.
func (s *scheduler) noteShelf(key laneKey, size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.laneOf(key); !l.more && size > int64(len(l.held)) {
		l.more, l.cursor = true, 0
		// A lane with rows is not looked at for parking again, and these records may be among them.
		s.parkQueue(l)
	}
}

// order says which rows to read for a lane.
func (s *scheduler) order(l *lane) (cursor int64, limit int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return l.cursor, max(s.stock(l, time.Now())-len(l.queue), 1)
}

// noteStock takes the jobs that were read for a lane. isLast says that no rows follow.
func (s *scheduler) noteStock(l *lane, jobs []job, isLast bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if l.held == nil {
		l.held = map[int64]struct{}{}
	}
	if len(l.queue) == 0 && l.workers == 0 {
		l.nextStart = latest(l.nextStart, now.Add(-tick))
	}
	s.stocked -= l.stockWeight()
	for _, j := range jobs {
		if _, isHeld := l.held[j.offset]; !isHeld {
			l.held[j.offset], l.queue = struct{}{}, append(l.queue, j)
		}
		l.cursor, l.lastWeight = j.offset+1, j.weight()
	}
	s.stocked += l.stockWeight()
	l.ordered, l.more = false, !isLast && !l.owner.Leaving()
	l.allowed = s.admit(l.endpointID)
	s.offer(l, now)
	s.restock(l, now)
	s.dispatch(now)
}
