package sender

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

const (
	// envelopeBytes is about what a delivery adds to a batch beside its payload. batch_sending.go applies the exact limit.
	envelopeBytes = 100
	// firstAttemptAlone is the attempt from which a delivery has a batch to itself, so that one bad event cannot use up its neighbours' attempts.
	firstAttemptAlone = 3
	// batchLimitTTL is how long batches stay smaller after one was too large.
	batchLimitTTL = 10 * time.Minute
	// fillingCheckInterval is how often a lane that waits for a batch to fill looks at the window.
	fillingCheckInterval = 250 * time.Millisecond
)

// batchState is what a lane with batches remembers.
type batchState struct {
	// limit is the size that batches keep to because a larger one did not fit, as of limitedAt.
	limit     int
	limitedAt time.Time
	// lastSize is the payload's size in the job that was taken last.
	lastSize int
	// skipsWait says that the next batch must not wait, because its jobs take up a full window.
	skipsWait bool
	batchCount
}

// batchCount is what a batch lacked when it was last counted. It saves counting again for each job that is added.
type batchCount struct {
	// filling is the batch's first delivery.
	filling                   *hookferryv1.Delivery
	countedAt                 time.Time
	lackingJobs, lackingBytes int
}

func (c *batchCount) noteAdded(j job) {
	c.lackingJobs, c.lackingBytes = c.lackingJobs-1, c.lackingBytes-j.size-envelopeBytes
}

// nextBatch counts the jobs that the lane's next request would take. dueAt is when it may start with those, or zero if it may now.
func (l *lane) nextBatch(now time.Time, maxParkedAge time.Duration) (count int, dueAt time.Time) {
	head, limits := l.head(), l.gate.batch
	if !limits.On() || l.gate.hold().isHold() || l.goesAlone(head) {
		return 1, time.Time{}
	}
	room := l.maxBatchBytes(now)
	if b := &l.batch; b.filling == head.delivery && !b.skipsWait && b.lackingJobs > 0 && b.lackingBytes > 0 &&
		now.Before(b.countedAt.Add(fillingCheckInterval)) && now.Before(head.since.Add(limits.MaxWait)) {
		return 0, earliest(head.since.Add(limits.MaxWait), b.countedAt.Add(fillingCheckInterval))
	}
	for j := range l.upcoming() {
		room -= j.size + envelopeBytes
		// Attempts are not mixed, so that new events do not fail for a retry's sake.
		if count > 0 && (room < 0 || j.delivery.GetAttempt() != head.delivery.GetAttempt() || l.goesAlone(j) ||
			l.skipReason(j, now, maxParkedAge) != delivery.NoReason) {
			return count, time.Time{}
		}
		if count++; count == limits.MaxEvents {
			return count, time.Time{}
		}
	}
	switch dueAt = head.since.Add(limits.MaxWait); {
	case head.key == nil && l.queue.reading, head.key != nil && head.key.isStored && l.ordered.reading:
		// The rest of the batch is on its way from SQL.
		return count, now.Add(fillingCheckInterval)
	case l.batch.skipsWait || !dueAt.After(now) || head.key != nil && head.isRetry():
		return count, time.Time{}
	}
	l.batch.batchCount = batchCount{filling: head.delivery, countedAt: now, lackingJobs: limits.MaxEvents - count, lackingBytes: room}
	return count, dueAt
}

func (l *lane) goesAlone(j *job) bool {
	if !j.isRetry() || l.gate.isPull() {
		return false
	}
	_, hasAnother := l.gate.rules.DelayAfter(delivery.ScheduledAttempt(j.delivery))
	return j.delivery.GetAttempt() >= firstAttemptAlone || !hasAnother
}

func (l *lane) maxBatchBytes(now time.Time) int {
	if l.batch.limit > 0 && now.Sub(l.batch.limitedAt) < batchLimitTTL {
		return min(l.batch.limit, l.gate.batch.MaxBytes)
	}
	return l.gate.batch.MaxBytes
}

// jobsPerTurn is about how many jobs one request takes.
func (l *lane) jobsPerTurn() int {
	if !l.gate.batch.On() {
		return 1
	}
	return max(min(l.gate.batch.MaxEvents, l.maxBatchBytes(l.usedAt)/(l.batch.lastSize+envelopeBytes)), 1)
}

// turnsFor estimates how many requests that number of jobs needs.
func (l *lane) turnsFor(jobs int) int { return (jobs + l.jobsPerTurn() - 1) / l.jobsPerTurn() }

// parkingCheckInterval is how soon a lane with jobs in memory checks whether they must be parked.
func (l *lane) parkingCheckInterval() time.Duration {
	if l.gate.batch.On() && l.stats.inFlight == 0 {
		return fillingCheckInterval
	}
	return tick / 2
}

// limitBatches makes the lane's batches smaller for a while.
func (s *scheduler) limitBatches(l *lane, bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); bytes < l.maxBatchBytes(now) {
		l.batch.limit, l.batch.limitedAt = bytes, now
	}
}
