package sender

import (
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
	gate  gate
	stats requestStats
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

// skipReason is why the lane's next job ends without a request, or NoReason if it needs one.
func (l *lane) skipReason(now time.Time, maxParkedAge time.Duration) delivery.Reason {
	switch head := l.queue.jobs[0]; {
	case l.gate.cancellations.Cover(head.delivery):
		return delivery.Cancelled
	case l.gate.skipReason == delivery.NoReason && head.parked() && now.Sub(head.since) >= maxParkedAge:
		return delivery.WaitedTooLong
	}
	return l.gate.skipReason
}

// idleSince reports whether the lane has had nothing to do since before the given time.
func (l *lane) idleSince(before time.Time) bool {
	busy := l.queue.hasJobs() || len(l.queue.loaded) > 0 || l.stats.inFlight > 0 || l.skips > 0
	return !busy && latest(l.usedAt, l.stats.activeAt).Before(before)
}
