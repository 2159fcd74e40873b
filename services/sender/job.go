package sender

import (
	"bytes"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// bytesPerSlot is about what a request's connection and goroutines weigh, halved
	// because a payload is in memory more than once.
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
	// offset is that of its record, and since is when a sender first read that.
	offset int64
	since  time.Time
	// size is that of its payload, whether or not that is in memory.
	size int
}

// decodeDelivery points the event at its payload within the record. A task keeps
// its record, and the decoder's copy would double the queue's memory.
func decodeDelivery(record []byte) (*hookferryv1.Delivery, error) {
	d, err := topics.DecodeDelivery(record)
	if err != nil {
		return nil, err
	}
	if start := bytes.Index(record, d.GetEvent().GetData()); start >= 0 {
		end := start + len(d.GetEvent().GetData())
		d.Event.Data = record[start:end:end]
	}
	return d, nil
}

func (j job) parked() bool { return j.task == nil }

// weight is how many of the sender's slots the job's request takes.
func (j job) weight() int { return 1 + j.size/bytesPerSlot }

func (j job) hasPayload() bool { return len(j.delivery.GetEvent().GetData()) == j.size }

// dropPayload is for a parked job, whose payload can be read again when its turn comes.
func (j job) dropPayload() { j.delivery.Event.Data = nil }

// prefetchedBytes is the memory that a parked job takes beyond what any lane needs for its first.
func (j job) prefetchedBytes() int {
	if !j.parked() || !j.hasPayload() {
		return 0
	}
	return j.size + jobOverhead
}

// begin makes a rebalance wait for the job, or returns false if one is under way.
// A job with a request under way is bounded by its slots, and leaves the window to others.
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
