package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// A lane reads about prefetchTime of work ahead, within prefetchJobs and backlog.MaxReadBytes.
	prefetchTime = 500 * time.Millisecond
	prefetchJobs = 500
	// Any lane may use the first sharedPrefetch bytes. Beyond that, a lane gets only its equal share, up to twice the total.
	sharedPrefetch = 16 << 20
	// maxUnfinishedWeight bounds, in slots, a lane's rows that are done but not yet acknowledged by Kafka and deleted.
	maxUnfinishedWeight = 1024
)

// prefetch requests more rows once the lane is down to half of its prefetchTarget.
func (s *scheduler) prefetch(l *lane, w wait, ready bool, now time.Time) {
	q := &l.queue
	if !ready && w.expected > prefetchTime {
		q.dropPrefetched()
	}
	if q.state != draining || q.reading {
		return
	}
	unfinished := len(q.loaded) - len(q.jobs) - l.stats.inFlight*l.jobsPerTurn()
	if !tooManyUnfinished(unfinished, q.lastSize) && 2*len(q.jobs) <= s.prefetchTarget(l, w, now) {
		q.askToRead(l.laneKey)
	}
}

func tooManyUnfinished(rows, size int) bool { return rows*weightOf(1, size) > maxUnfinishedWeight }

// prefetchTarget is how many parked jobs the lane should have in memory. It is at least one.
func (s *scheduler) prefetchTarget(l *lane, w wait, now time.Time) int {
	q := &l.queue
	return max(min(l.jobsAhead(w, q.lastSize, now), (q.prefetched+s.prefetchRoom(q.prefetched))/(q.lastSize+jobOverhead)), 1)
}

// jobsAhead is how many jobs the lane needs for prefetchTime. lastSize is 0 until a row has been read.
func (l *lane) jobsAhead(w wait, lastSize int, now time.Time) int {
	switch {
	case l.skipping:
		return prefetchJobs
	case lastSize == 0, w.expected > prefetchTime, l.gate.hold().isHold():
		return 1
	}
	perTurn := max(l.stats.requestTime(now)/time.Duration(l.gate.concurrency), l.gate.interval, time.Microsecond)
	if l.stats.responseTime == 0 {
		perTurn = max(perTurn, prefetchTime/4)
	}
	turns := min(int(prefetchTime/perTurn), prefetchJobs)
	if l.gate.interval == 0 {
		// Requests that started together end together, and each then needs a job.
		turns = max(turns, l.stats.inFlight)
	}
	if l.gate.batch.On() {
		// Rows are read at half of the target, which must still fill a batch.
		return max(turns, 2) * l.jobsPerTurn()
	}
	return turns
}

// prefetchRoom is how many more bytes a queue may read ahead. own is what it has read already.
func (s *scheduler) prefetchRoom(own int) int {
	all, share := s.backlog.prefetched, sharedPrefetch/max(s.backlog.draining+s.backlog.keyQueues, 1)
	return max(min(max(sharedPrefetch-all, share-own), 2*sharedPrefetch-all, backlog.MaxReadBytes-own), 0)
}
