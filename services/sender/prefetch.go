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
