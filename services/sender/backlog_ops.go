package sender

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// backlogOps is the work that all queues have requested of the backlog worker, and the memory that their prefetched rows take.
type backlogOps struct {
	toPark []job
	// toDelete are parked jobs whose outcomes Kafka has acknowledged.
	toDelete []job
	toRead   []laneKey

	prefetched int
	// draining counts the queues in that state, and keyQueues the key queues that had rows at the latest sweep.
	draining, keyQueues int
}

// signalWorkers wakes the workers that have SQL to run.
func (s *scheduler) signalWorkers() {
	if !s.keyQueue.toApply.empty() || !s.keyQueue.toRead.empty() {
		background.Signal(s.keyQueueWork)
	}
	if len(s.backlog.toPark)+len(s.backlog.toDelete)+len(s.backlog.toRead) > 0 {
		background.Signal(s.backlogWork)
	}
}

// takeBacklogOps hands one round's work to the backlog worker.
func (s *scheduler) takeBacklogOps() (taken backlogOps) {
	// Rounds are bounded, because the driver copies what it writes twice, and the window has no room until the write ends.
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

// finishParked queues the deletion of a parked job's row, once Kafka has its outcome. It does not block.
func (s *scheduler) finishParked(j job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.dropPayload()
	s.backlog.toDelete = append(s.backlog.toDelete, j)
	background.Signal(s.backlogWork)
}

// withQueues calls apply for each job whose lane is still open, and reschedules the lane.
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

// endpointsWithoutLane returns the endpoints of the keys that have no lane yet.
func (s *scheduler) endpointsWithoutLane(keys []laneKey) (endpointIDs []string) {
	updateEach(s, keys, func(key laneKey, _ time.Time) {
		if s.lanes[key] == nil {
			endpointIDs = append(endpointIDs, key.endpointID)
		}
	})
	return endpointIDs
}

// noteRows records how many rows a lane has in SQL. It creates the lane if necessary.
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

// noteRead adds the rows that were read to their lane. isLast says that no rows follow.
func (s *scheduler) noteRead(key laneKey, rows []job, isLast bool) {
	s.update(func(now time.Time) {
		l := s.lanes[key]
		if l == nil {
			return
		}
		if len(l.queue.jobs) == 0 && l.stats.inFlight == 0 {
			l.gate.nextStart = latest(l.gate.nextStart, now.Add(-tick))
		}
		l.batch.filling = nil
		l.queue.noteRead(rows, isLast, s.prefetchRoom(l.queue.prefetched))
		s.refresh(l, now)
	})
}
