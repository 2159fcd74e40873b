package sender

import (
	"bytes"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/store"
)

// bytesPerSlot is about what a request's connection and goroutines weigh, halved
// because a payload is in memory more than once.
const bytesPerSlot = 16 << 10

// job is a delivery that waits for its attempt.
type job struct {
	delivery *hookferryv1.Delivery
	owner    *consumer.Assignment
	// task is nil if the job was read from the backlog.
	task *consumer.Task
	// offset is that of its record, and since is when the sender first read that.
	offset int64
	since  time.Time
}

// sharePayload points an event at its payload within the record that it was decoded
// from. A task keeps its record, and the decoder's copy would double the queue's memory.
func sharePayload(event *hookferryv1.Event, record []byte) {
	if start := bytes.Index(record, event.GetData()); start >= 0 {
		end := start + len(event.GetData())
		event.Data = record[start:end:end]
	}
}

func (j job) parked() bool { return j.task == nil }

// weight is how many of the sender's slots the job's request takes.
func (j job) weight() int { return 1 + len(j.delivery.GetEvent().GetData())/bytesPerSlot }

// begin makes a rebalance wait for the job, or returns false if one is under way.
func (j job) begin() bool {
	if j.parked() {
		return j.owner.Begin()
	}
	return j.task.Begin()
}

func (j job) lane() laneKey { return laneKey{j.owner, j.delivery.GetEndpointId()} }

func (j job) row() store.Parked {
	row := store.Parked{Shelf: j.lane().shelf(), Offset: j.offset, DeliveryID: j.delivery.GetId(), Since: j.since}
	if !j.parked() {
		row.Record = j.task.Value
	}
	return row
}
