package sender

import (
	"iter"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// laneKey includes the partition's assignment, so that a lane and its parked rows move to a new owner together. An endpoint has
// one partition, except just after partitions were added.
type laneKey struct {
	owner      *consumer.Assignment
	endpointID string
}

func (k laneKey) backlogKey() backlog.Key {
	return backlog.Key{Partition: k.owner.Partition(), EndpointID: k.endpointID}
}

// lane is one endpoint's queue, gate and statistics. The scheduler's lock guards it.
type lane struct {
	laneKey
	queue queue
	// ordered is nil until the lane has an ordered job.
	ordered *orderedQueue
	batch   batchState
	gate    gate
	stats   requestStats
	// usedAt is when the latest job was added.
	createdAt, usedAt time.Time

	// skips counts the jobs that are being ended without a request.
	skips int
	// skipping says that the last job ended without a request, as the next probably will.
	skipping bool

	ready readyEntry
	timer timerEntry
}

func (l *lane) check(now time.Time) wait { return l.gate.check(now, l.stats.inFlight) }

// hasJobs reports whether the lane has a job, in memory or in SQL.
func (l *lane) hasJobs() bool {
	return l.queue.hasJobs() || l.queue.state != closed && l.ordered.hasJobs()
}

// head returns the job whose turn is next, or nil if memory has none.
func (l *lane) head() *job {
	if class, isOrdered := l.orderIsNext(); isOrdered {
		return &l.ordered.free[class].items()[0].jobs[0]
	}
	if len(l.queue.jobs) == 0 {
		return nil
	}
	return &l.queue.jobs[0]
}

// orderIsNext reports whether the next job is an ordered one, and its class. It takes turns with replays, by age.
func (l *lane) orderIsNext() (keyClass, bool) {
	if l.ordered == nil || l.gate.skipReason == delivery.EndpointDisabled || l.gate.isPull() {
		return 0, false
	}
	class, has := l.ordered.nextClass(&l.gate)
	return class, has && (len(l.queue.jobs) == 0 || l.ordered.free[class].items()[0].jobs[0].since.Before(l.queue.jobs[0].since))
}

// upcoming yields the head, and the jobs that could share its turn.
func (l *lane) upcoming() iter.Seq[*job] {
	if class, isOrdered := l.orderIsNext(); isOrdered {
		return l.ordered.upcoming(class)
	}
	return func(yield func(*job) bool) {
		for i := 0; i < len(l.queue.jobs) && yield(&l.queue.jobs[i]); i++ {
		}
	}
}

// take removes the first of the upcoming jobs.
func (l *lane) take(count int, now time.Time) []job {
	if class, isOrdered := l.orderIsNext(); isOrdered {
		return l.ordered.take(class, count, now)
	}
	return l.queue.take(count)
}

// skipReason is why a job ends without a request, or NoReason if it needs one. Ordered jobs expire in SQL.
func (l *lane) skipReason(j *job, now time.Time, maxParkedAge time.Duration) delivery.Reason {
	switch {
	case l.gate.cancellations.Cover(j.delivery):
		return delivery.Cancelled
	case l.gate.skipReason == delivery.NoReason && j.parked() && j.key == nil && now.Sub(j.since) >= maxParkedAge:
		return delivery.WaitedTooLong
	}
	return l.gate.skipReason
}

// idleSince reports whether the lane has had nothing to do since before the given time.
func (l *lane) idleSince(before time.Time) bool {
	busy := l.hasJobs() || len(l.queue.loaded) > 0 || l.stats.inFlight > 0 || l.skips > 0 || l.ordered != nil && l.ordered.index.revision != 0
	return !busy && latest(l.usedAt, l.stats.activeAt).Before(before)
}
