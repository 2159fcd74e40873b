package sender

import (
	"math"
	"time"

	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	// longestWait is the most that a job should wait in memory, where it takes up its partition's window.
	longestWait = 2 * time.Second
	// An endpoint that answers within nearAnswer is bound by our processor, not by its own pace.
	nearAnswer = 10 * time.Millisecond
	// One that takes slowAnswer holds its sockets for long.
	slowAnswer = time.Second
	// A silence shorter than briefSilence may be our own, such as a garbage collection.
	briefSilence = 100 * time.Millisecond
	forever      = time.Duration(math.MaxInt64)
)

// admission is what an endpoint allows its lane just now.
type admission struct {
	concurrency int
	// interval is the time between starts that its rate limit asks for.
	interval  time.Duration
	notBefore time.Time
	paused    bool
	// ending, if set, ends every job without a request.
	ending delivery.Reason
	// cancellations end the jobs that they cover.
	cancellations delivery.Cancellations
}

// laneKey has the assignment, so that a lane and its parked rows change hands
// together. An endpoint is on one partition, except just after partitions were added.
type laneKey struct {
	owner      *consumer.Assignment
	endpointID string
}

func (k laneKey) shelf() store.Shelf {
	return store.Shelf{Partition: k.owner.Partition(), EndpointID: k.endpointID}
}

// lane is one endpoint's queue, and what is known of its pace. The scheduler's lock guards it.
type lane struct {
	laneKey
	allowed admission
	queue   []job
	workers int
	// endings counts the jobs that are being ended without a request.
	endings int
	// nextStart is when the rate limit allows the next request.
	nextStart time.Time
	// answerTime follows the quickest recent attempts, so that a wait for our own
	// processor does not pass for a slow endpoint. It is 0 before the first.
	answerTime time.Duration
	// heardAt is when an attempt last ended, or the first of those under way began.
	heardAt time.Time
	listed  [ranks]bool
	shelved
}

func (l *lane) pop() job {
	head := l.queue[0]
	l.queue[0], l.queue = job{}, l.queue[1:]
	return head
}

// mayStart reports whether the endpoint allows one more request now.
func (l *lane) mayStart(now time.Time) bool {
	return !l.allowed.paused && l.workers < l.allowed.concurrency && !now.Before(l.allowed.notBefore) && !now.Before(l.nextStart)
}

func (l *lane) started(now time.Time) {
	if l.workers++; l.workers == 1 {
		l.heardAt = now
	}
	// Lanes are looked at once a tick, so a start may make up for that much lateness.
	l.nextStart = latest(l.nextStart, now.Add(-2*tick)).Add(l.allowed.interval)
}

func (l *lane) ended(now time.Time, took time.Duration) {
	l.workers--
	if l.heardAt = now; took <= 0 {
		return
	}
	if l.answerTime == 0 || took < l.answerTime {
		l.answerTime = took
	} else {
		l.answerTime += (took - l.answerTime) / 8
	}
}

// silence is how long the endpoint has owed an answer, if that is unusually long.
func (l *lane) silence(now time.Time) time.Duration {
	if silent := now.Sub(l.heardAt); l.workers > 0 && silent > briefSilence+2*l.answerTime {
		return silent
	}
	return 0
}

// rank says how much the lane's next request deserves one of the sender's slots.
func (l *lane) rank(now time.Time) rank {
	slow := l.answerTime >= slowAnswer
	switch {
	case l.workers == 0 && !slow:
		return rankFirst
	case l.workers == 0, l.answerTime > 0 && !slow && l.silence(now) == 0:
		return rankProven
	}
	return rankDoubtful
}

// predictedWait is how long the last job will wait for the endpoint, if the lane has this many slots.
func (l *lane) predictedWait(now time.Time, slots int) time.Duration {
	if l.allowed.paused {
		return forever
	}
	perJob := max(max(l.answerTime, l.silence(now))/time.Duration(max(slots, 1)), l.allowed.interval)
	return max(l.allowed.notBefore.Sub(now), 0) + time.Duration(len(l.queue))*perJob
}

// mustPark reports whether the queue would hold up the partition's other endpoints.
// starved says that the sender has no slot for the lane's rank.
func (l *lane) mustPark(now time.Time, starved bool) bool {
	// A lane that only waits for our processor is not slow: its backlog belongs in Kafka.
	if l.allowed.ending != delivery.NoReason || l.mayStart(now) && !starved {
		return false
	}
	slots := l.allowed.concurrency
	if starved {
		slots = l.workers
	}
	if l.predictedWait(now, slots) > longestWait {
		return true
	}
	// Large records can fill the window with less than longestWait of work.
	pace := max(l.answerTime, l.silence(now))
	distant := pace >= nearAnswer || l.allowed.interval > 0
	untried := starved && l.workers == 0 && l.answerTime == 0
	return (distant && len(l.queue) > slots || pace >= slowAnswer || untried) && l.owner.Full()
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
