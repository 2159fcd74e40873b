package sender

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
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
	// task is nil if the job was read from SQL.
	task *consumer.Task
	// offset is the Kafka record's offset, and since is when a sender first read the record.
	offset int64
	since  time.Time
	// size is the payload's length, even while the payload is not in memory.
	size int
	// key is nil unless the job is ordered.
	key *orderedKey
}

func (j job) parked() bool { return j.task == nil }

// isAwaited reports whether other work waits for the job to finish: the lane's next parked rows, or a busy tenant's fan-out.
func (j job) isAwaited() bool { return j.parked() || topics.IsWatched(j.task.Record) }

func (j job) isRetry() bool { return j.delivery.GetAttempt() > 1 }

// weightOf is how many slots a request takes, given its number of jobs and the size of their payloads.
func weightOf(jobs, size int) int { return 1 + (size+(jobs-1)*jobOverhead)/bytesPerSlot }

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
func (j job) begin() (begun bool) {
	if j.outlivesTask() {
		begun = j.owner.Begin()
	} else {
		begun = j.task.Begin()
	}
	if begun && !j.parked() {
		j.task.LeaveWindow()
	}
	return begun
}

// outlivesTask reports whether the job's turn can go on without its Kafka record. An ordered job's row may be written during its turn.
func (j job) outlivesTask() bool { return j.parked() || j.key != nil }

// rejoinWindow is for a job whose slots are about to be freed, while its record stays in memory.
func (j job) rejoinWindow() {
	if !j.parked() {
		j.task.RejoinWindow()
	}
}

// beginAll begins all the jobs, or none.
func beginAll(jobs []job) bool {
	for i, j := range jobs {
		if !j.begin() {
			postponeAll(jobs[:i])
			return false
		}
	}
	return true
}

// postponeAll undoes begin, and returns the jobs.
func postponeAll(jobs []job) []job {
	for _, j := range jobs {
		if j.rejoinWindow(); j.outlivesTask() {
			j.owner.End()
		} else {
			j.task.Postpone()
		}
	}
	return jobs
}

func (j job) lane() laneKey { return laneKey{j.owner, j.delivery.GetEndpointId()} }

func (j job) row() backlog.Row {
	row := backlog.Row{Key: j.lane().backlogKey(), Offset: j.offset, DeliveryID: j.delivery.GetId(), Since: j.since}
	if !j.parked() {
		row.Record = j.task.Value
	}
	return row
}

// queuedRow is the job as the key queue has it.
func (j job) queuedRow(record []byte) keyqueue.Row {
	d := j.delivery
	row := keyqueue.Row{
		DeliveryID: d.GetId(), EndpointID: d.GetEndpointId(), KeyID: d.GetId(), Since: j.since, DueAt: j.since,
		Attempt: d.GetAttempt(), ExtraAttempts: d.GetExtraAttempts(), Record: record,
	}
	if j.key != nil {
		row.KeyID = j.key.id
	}
	return row
}
