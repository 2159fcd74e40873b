package sender

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// bytesPerSlot is the payload size that costs one more slot. It is about the memory of a request's connection and
	// goroutines, halved because a payload is in memory more than once.
	bytesPerSlot = 16 << 10
	// jobOverhead is about what a job takes in memory beside its payload.
	jobOverhead = 1 << 10
)

// job is a delivery that waits for its attempt.
type job struct {
	delivery *hookferryv1.Delivery
	owner    *consumer.Assignment
	// task is nil if the job was read from the backlog.
	task *consumer.Task
	// offset is the Kafka record's offset, and since is when a sender first read the record.
	offset int64
	since  time.Time
	// size is the payload's length, even while the payload is not in memory.
	size int
}

func (j job) parked() bool { return j.task == nil }

// isAwaited reports whether other work waits for the job to finish: the lane's next parked rows, or a busy tenant's fan-out.
func (j job) isAwaited() bool { return j.parked() || topics.IsWatched(j.task.Record) }

func (j job) isRetry() bool { return j.delivery.GetAttempt() > 1 }

// weight is how many of the sender's slots the job's request takes.
func (j job) weight() int { return 1 + j.size/bytesPerSlot }

func (j job) hasPayload() bool { return len(j.delivery.GetEvent().GetData()) == j.size }

// dropPayload frees a parked job's payload. loadPayload reads it again before the request.
func (j job) dropPayload() { j.delivery.Event.Data = nil }

// prefetchedBytes is what the job counts against the prefetch limits: 0 unless it is parked and has its payload.
func (j job) prefetchedBytes() int {
	if !j.parked() || !j.hasPayload() {
		return 0
	}
	return j.size + jobOverhead
}

// begin makes a rebalance wait for the job, or returns false if a rebalance has started. The job leaves the consumer's window,
// because from here on its slots bound its memory.
func (j job) begin() bool {
	if j.parked() {
		return j.owner.Begin()
	}
	begun := j.task.Begin()
	if begun {
		j.task.LeaveWindow()
	}
	return begun
}

// postpone undoes begin.
func (j job) postpone() {
	if j.parked() {
		j.owner.End()
		return
	}
	j.task.RejoinWindow()
	j.task.Postpone()
}

func (j job) lane() laneKey { return laneKey{j.owner, j.delivery.GetEndpointId()} }

func (j job) row() backlog.Row {
	row := backlog.Row{Key: j.lane().backlogKey(), Offset: j.offset, DeliveryID: j.delivery.GetId(), Since: j.since}
	if !j.parked() {
		row.Record = j.task.Value
	}
	return row
}
