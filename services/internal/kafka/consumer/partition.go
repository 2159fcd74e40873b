package consumer

import (
	"context"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

type partitionKey struct {
	topic string
	index int32
}

func (k partitionKey) asSet() map[string][]int32 { return map[string][]int32{k.topic: {k.index}} }

// partition is one assignment of a Kafka partition to this member. It holds only
// unfinished tasks: every other offset below next is finished.
type partition struct {
	partitionKey
	loop   *loop
	ctx    context.Context
	cancel context.CancelFunc
	// topicID is zero until a record is fetched, and on brokers that have no such ids.
	topicID [16]byte

	// busy is the loop's count of the busy partitions that share a window with this one.
	busy           *int
	first, last    *Task
	records, bytes int
	begun          int
	// full is true while further records wait for room in the window. paused is true while fetching is paused.
	full, paused bool
	// held is true from Task.Hold until the client is back at next.
	held bool

	// queue holds the fetched records that are not yet tasks. queueBytes is their decompressed size.
	queue      []*kgo.Record
	queueBytes int
	// stubs is used only by the polling goroutine.
	stubs *kafka.StubReader

	// next is the offset after the last record seen. It is negative until a new group reads its first record.
	next kgo.EpochOffset
	// finishedAhead is what an earlier owner finished at or beyond next.
	finishedAhead []span
	checkpoints   checkpoints
	// state is the service's. See Assignment.SetState.
	state, inheritedState string
	// watched is true once a record has come whose producer tracks the commits. See topics.Watch.
	watched bool
	// reportedBehind is true if the last commit had behindMark. It forces another commit even if nothing has moved, to clear
	// the mark.
	reportedBehind bool
	// changes counts the moves of the position, and committed is its value at the last commit.
	changes, committed int
	// drained is created when draining starts, and closed when no begun task is left.
	drained chan struct{}
	// leaving mirrors drained != nil, for readers that do not hold the lock.
	leaving atomic.Bool
}

// newPartition begins an assignment at a commit, which has that metadata.
func (l *loop) newPartition(key partitionKey, next kgo.EpochOffset, metadata string) *partition {
	p := &partition{partitionKey: key, loop: l, next: next, finishedAhead: decodeHint(next.Offset, metadata), checkpoints: decodeCheckpoints(metadata)}
	p.state = decodeState(metadata)
	p.inheritedState = p.state
	if p.busy = &l.busy; l.addedTopics[key.topic] {
		p.busy = &l.moreBusy
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	l.partitions[key] = p
	if l.Assigned != nil {
		l.Assigned((*Assignment)(p))
	}
	return p
}

// add returns the task for record, or nil if it needs no work.
func (p *partition) add(record *kgo.Record) *Task {
	p.next = kgo.EpochOffset{Epoch: record.LeaderEpoch, Offset: record.Offset + 1}
	for len(p.finishedAhead) > 0 && p.finishedAhead[0].end <= record.Offset {
		p.finishedAhead = p.finishedAhead[1:]
	}
	if record.Attrs.IsControl() || len(p.finishedAhead) > 0 && p.finishedAhead[0].start <= record.Offset {
		p.changes++
		return nil
	}

	task := &Task{Record: record, partition: p, previous: p.last}
	if p.last == nil {
		p.first = task
		*p.busy++
	} else {
		p.last.next = task
	}
	p.last = task
	p.enterWindow(task)
	return task
}

// expected is the offset that the next fetch should begin with.
func (p *partition) expected() int64 {
	if len(p.queue) > 0 {
		return p.queue[len(p.queue)-1].Offset + 1
	}
	return p.next.Offset
}

func (p *partition) remove(task *Task) {
	if task.previous == nil {
		p.first = task.next
	} else {
		task.previous.next = task.next
	}
	if task.next == nil {
		p.last = task.previous
	} else {
		task.next.previous = task.previous
	}
	task.previous, task.next = nil, nil
	delete(p.checkpoints, task.Offset)

	p.changes++
	p.leaveWindow(task)
	if task.watched {
		p.loop.commitSoon()
	}
	if p.first == nil {
		*p.busy--
	}
	if task.begun {
		p.endWork()
	}
}

func (p *partition) enterWindow(task *Task) {
	task.size = p.loop.sizeOf(task.Record)
	p.records++
	p.bytes += task.size
}

func (p *partition) leaveWindow(task *Task) {
	if task.size > 0 {
		p.records--
		p.bytes, task.size = p.bytes-task.size, 0
	}
}

func (p *partition) endWork() {
	if p.begun--; p.begun == 0 && p.drained != nil {
		close(p.drained)
	}
}

// startDraining stops tasks from beginning.
func (p *partition) startDraining() {
	if p.drained == nil {
		p.drained = make(chan struct{})
		p.leaving.Store(true)
		if p.held {
			p.changes++ // The final commit clears the mark.
		}
		if p.begun == 0 {
			close(p.drained)
		}
	}
}

// fence ends the assignment: its tasks are cancelled and can no longer finish.
func (p *partition) fence() {
	if p.ctx.Err() != nil {
		return
	}
	p.startDraining()
	p.cancel()
	p.queue, p.queueBytes = nil, 0
	if p.first != nil {
		*p.busy--
	}
	if p.paused {
		// A pause would outlive the assignment, and stall the next one.
		p.loop.client.ResumeFetchPartitions(p.asSet())
	}
	delete(p.loop.partitions, p.partitionKey)
}
