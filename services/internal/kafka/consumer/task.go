package consumer

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Task is one record to work on. Call Begin before any side effect, and Done once all its effects are acknowledged. A task
// that is not done when its partition is revoked is read again by the next owner.
type Task struct {
	*kgo.Record

	partition *partition
	// size is 0 once the task has left the window.
	size int
	// otherParts is how many calls of Done must come before the one that finishes the task.
	otherParts int
	begun      bool
	finished   bool
	watched    bool
	// The partition's unfinished tasks form a list in offset order.
	previous, next *Task
}

// Context ends when the partition is no longer ours.
func (t *Task) Context() context.Context { return t.partition.ctx }

// Begin makes a rebalance or a stop wait for this task. It returns false if either has already started, or Hold has given
// the task back. The task must then be dropped.
func (t *Task) Begin() bool {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if p.drained != nil || t.finished {
		return false
	}
	if !t.begun {
		t.begun = true
		p.begun++
	}
	return true
}

// Postpone undoes Begin, for a task that goes back to waiting with nothing done.
func (t *Task) Postpone() {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if t.begun && !t.finished {
		t.begun = false
		p.endWork()
	}
}

// Assignment is the task's partition, for as long as it is ours.
func (t *Task) Assignment() *Assignment { return (*Assignment)(t.partition) }

// TopicID tells the task's topic from an earlier one with the same name. It is zero on brokers that have no such ids.
func (t *Task) TopicID() [16]byte {
	t.partition.loop.mu.Lock()
	defer t.partition.loop.mu.Unlock()
	return t.partition.topicID
}

// LeaveWindow makes room for further records. It is for a task that may take
// long, and whose memory the service bounds by itself.
func (t *Task) LeaveWindow() {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if p.ctx.Err() == nil {
		p.leaveWindow(t)
		p.loop.resumeIfRoom(p)
	}
}

// SetAside is for a task whose content the service has copied, and works on later. It is Postpone and LeaveWindow, and it
// drops the record's content, which would keep its whole batch in memory.
func (t *Task) SetAside() {
	t.Postpone()
	t.LeaveWindow()
	t.partition.loop.mu.Lock()
	defer t.partition.loop.mu.Unlock()
	t.Record = &kgo.Record{Topic: t.Topic, Partition: t.Partition, Offset: t.Offset, LeaderEpoch: t.LeaderEpoch}
}

// RejoinWindow undoes LeaveWindow, for when the service no longer bounds the task's memory.
func (t *Task) RejoinWindow() {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if t.size == 0 && !t.finished && p.ctx.Err() == nil {
		p.enterWindow(t)
	}
}

// Checkpoint records the progress of a long task as a short text. The text is committed until the task is done, and the
// next owner gets it from Checkpointed. A commit has room for only a few.
func (t *Task) Checkpoint(text string) {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	p.checkpoints[t.Offset] = text
	p.changes++
}

// Checkpointed is the text of the task's last known Checkpoint, or empty.
func (t *Task) Checkpointed() string {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	return p.checkpoints[t.Offset]
}

// Split divides one part of the task's work into several, each of which needs a call of Done. A task begins as one part.
func (t *Task) Split(parts int) {
	if parts != 1 {
		t.partition.loop.mu.Lock()
		defer t.partition.loop.mu.Unlock()
		t.otherParts += parts - 1
	}
}

// Done lets the task's offset be committed. It does not block.
func (t *Task) Done() {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if t.finished || p.ctx.Err() != nil {
		return
	}
	if t.otherParts > 0 {
		t.otherParts--
		return
	}
	t.finished = true
	p.remove(t)
	p.loop.resumeIfRoom(p)
}

// BeginAll begins the tasks, and returns those that may go ahead.
func BeginAll(tasks []*Task) []*Task {
	return slices.DeleteFunc(tasks, func(task *Task) bool { return !task.Begin() })
}

// DoneAll finishes the tasks.
func DoneAll(tasks []*Task) {
	for _, task := range tasks {
		task.Done()
	}
}
