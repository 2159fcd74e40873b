package sender

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// maxMemoryWait is the most that a job should wait in memory, where it takes up its partition's window.
	maxMemoryWait = 2 * time.Second

	// A lane reads about prefetchTime of work ahead, within prefetchJobs and store.ParkedReadBytes.
	prefetchTime = 500 * time.Millisecond
	prefetchJobs = 500
	// Beyond sharedPrefetch bytes for all lanes, each gets an equal share of as much again, and no more.
	sharedPrefetch = 16 << 20
	// maxUnfinishedWeight bounds the weight of a lane's rows that wait for Kafka to take their outcomes, or to be deleted.
	maxUnfinishedWeight = 1024
)

// parkIfSlow moves a lane's jobs to SQL if they would hold up the partition's other endpoints. While
// SQL is down that would free nothing, and the jobs could not be sent until it is back.
func (s *scheduler) parkIfSlow(l *lane, now time.Time) {
	if l.queue.state == inMemory && len(l.queue.jobs) > 0 && !s.storeDown.Load() && l.mustPark(now, !s.slots.hasRoom(s.rank(l, now))) {
		l.queue.spill()
	}
}

// parkStarved is for the lanes that only lack a slot, which have no timer.
func (s *scheduler) parkStarved(now time.Time) {
	for r := rankFirst; r < ranks; r++ {
		if s.slots.hasRoom(r) {
			continue
		}
		for l := range s.ready.all(r) {
			s.parkIfSlow(l, now)
		}
	}
	s.signalBacklog()
}

// mustPark is told whether the sender has no slot for the lane's rank.
func (l *lane) mustPark(now time.Time, starved bool) bool {
	w := l.check(now)
	// A lane that only waits for our processor is not slow: its backlog belongs in Kafka.
	if l.gate.skipReason != delivery.NoReason || w.state == open && !starved {
		return false
	}
	requests, requestTime := l.gate.concurrency, l.stats.requestTime(now)
	if starved {
		requests = l.stats.inFlight
	}
	perJob := max(requestTime/time.Duration(max(requests, 1)), l.gate.interval)
	if time.Duration(len(l.queue.jobs))*perJob > maxMemoryWait-w.expected {
		return true
	}
	// Large records can fill the window with less than longestWait of work.
	throttled := requestTime >= fastResponse || l.gate.interval > 0
	untried := starved && l.stats.inFlight == 0 && l.stats.responseTime == 0
	return (throttled && len(l.queue.jobs) > requests || requestTime >= slowResponse || untried || w.state.isHold()) && l.owner.Full()
}

// prefetch asks for more rows once the lane has used half of those that it should have in memory.
func (s *scheduler) prefetch(l *lane, w wait, ready bool, now time.Time) {
	q := &l.queue
	if !ready && w.expected > prefetchTime {
		q.dropPrefetched()
	}
	if q.state != draining || q.reading {
		return
	}
	unfinished := (len(q.loaded) - len(q.jobs) - l.stats.inFlight) * (1 + q.lastSize/bytesPerSlot)
	if unfinished <= maxUnfinishedWeight && 2*len(q.jobs) <= s.prefetchTarget(l, w, now) {
		q.askToRead(l.laneKey)
	}
}

// prefetchTarget is how many parked jobs the lane should have in memory. It is at least one.
func (s *scheduler) prefetchTarget(l *lane, w wait, now time.Time) int {
	want := prefetchJobs
	switch {
	case l.skipping:
	case l.queue.lastSize == 0, w.expected > prefetchTime, l.gate.hold().isHold():
		return 1
	default:
		perJob := max(l.stats.requestTime(now)/time.Duration(l.gate.concurrency), l.gate.interval, time.Microsecond)
		if l.stats.responseTime == 0 {
			perJob = max(perJob, prefetchTime/4)
		}
		want = min(int(prefetchTime/perJob), want)
		if l.gate.interval == 0 {
			// Requests that started together end together, and each then needs a job.
			want = max(want, l.stats.inFlight)
		}
	}
	return max(min(want, (l.queue.prefetched+s.prefetchRoom(l))/(l.queue.lastSize+jobOverhead)), 1)
}

// prefetchRoom is how many bytes more the lane may read ahead.
func (s *scheduler) prefetchRoom(l *lane) int {
	own, all := l.queue.prefetched, s.backlog.prefetched
	share := sharedPrefetch / max(s.backlog.draining, 1)
	return max(min(max(sharedPrefetch-all, share-own), 2*sharedPrefetch-all, backlog.MaxReadBytes-own), 0)
}

func (s *scheduler) signalBacklog() {
	if len(s.backlog.toPark)+len(s.backlog.toDelete)+len(s.backlog.toRead) > 0 {
		signal(s.backlogWork)
	}
}

// takeBacklogOps hands one round's work to the backlog worker.
func (s *scheduler) takeBacklogOps() (taken backlogOps) {
	// The driver copies what it writes twice, and no window has room again until all of it is written.
	const parkedAtOnce, parkedBytesAtOnce, readAtOnce = 2000, 4 << 20, 50
	s.update(func(time.Time) {
		ops := &s.backlog
		toPark, toRead := 0, min(len(ops.toRead), readAtOnce)
		for bytes := 0; toPark < min(len(ops.toPark), parkedAtOnce) && bytes < parkedBytesAtOnce; toPark++ {
			bytes += ops.toPark[toPark].size
		}
		taken = backlogOps{toPark: slices.Clone(ops.toPark[:toPark]), toDelete: ops.toDelete, toRead: ops.toRead[:toRead]}
		clear(ops.toPark[:toPark])
		ops.toPark, ops.toDelete, ops.toRead = ops.toPark[toPark:], nil, ops.toRead[toRead:]
		s.parkingBehind.Store(len(ops.toPark) > 0)
	})
	return taken
}

// finishParked is for a parked job whose outcome is acknowledged. It does not block.
func (s *scheduler) finishParked(j job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.dropPayload()
	s.backlog.toDelete = append(s.backlog.toDelete, j)
	signal(s.backlogWork)
}

// withQueues applies news of the jobs to those of their lanes that are still open.
func (s *scheduler) withQueues(jobs []job, apply func(*queue, job)) {
	s.update(func(now time.Time) {
		for _, j := range jobs {
			if l := s.lanes[j.lane()]; l != nil {
				apply(&l.queue, j)
				s.reschedule(l, now)
			}
		}
	})
}

// endpointsWithoutLane picks among the shelves' endpoints.
func (s *scheduler) endpointsWithoutLane(owners map[int32]*consumer.Assignment, sizes []backlog.KeySize) (endpointIDs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, size := range sizes {
		if s.lanes[laneKey{owners[size.Partition], size.EndpointID}] == nil {
			endpointIDs = append(endpointIDs, size.EndpointID)
		}
	}
	return endpointIDs
}

// noteRows takes the number of rows that a lane has in SQL.
func (s *scheduler) noteRows(key laneKey, rows int64) {
	s.update(func(now time.Time) {
		l := s.laneOf(key, now)
		l.queue.noteRowCount(rows)
		s.refresh(l, now)
	})
}

// nextRead says which rows to read for a lane. limit is 0 if it is closed.
func (s *scheduler) nextRead(key laneKey) (cursor int64, limit int) {
	s.update(func(now time.Time) {
		if l := s.lanes[key]; l != nil {
			cursor, limit = l.queue.cursor, max(s.prefetchTarget(l, l.check(now), now)-len(l.queue.jobs), 1)
		}
	})
	return cursor, limit
}

// noteRead takes the rows that were read for a lane. isLast says that none follow.
func (s *scheduler) noteRead(key laneKey, rows []job, isLast bool) {
	s.update(func(now time.Time) {
		l := s.lanes[key]
		if l == nil {
			return
		}
		if len(l.queue.jobs) == 0 && l.stats.inFlight == 0 {
			l.gate.nextStart = latest(l.gate.nextStart, now.Add(-tick))
		}
		l.queue.noteRead(rows, isLast, s.prefetchRoom(l))
		s.refresh(l, now)
	})
}
