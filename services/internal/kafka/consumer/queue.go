package consumer

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// A fetched record waits in its partition's queue, perhaps still compressed, and becomes a task when the window has room.
// Memory is therefore bounded however much a fetch expands.

func (p *partition) hasReady() bool { return len(p.queue) > 0 && !p.full && p.drained == nil }

func (l *loop) enqueue(fetches kgo.Fetches) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.interruptPoll = nil
	if l.stopping {
		return
	}
	for _, fetch := range fetches {
		for _, topic := range fetch.Topics {
			for _, fetched := range topic.Partitions {
				if p := l.partitions[partitionKey{topic.Topic, fetched.Partition}]; len(fetched.Records) > 0 && (p == nil || !p.held) {
					l.partitionOf(kgo.FetchTopicPartition{Topic: topic.Topic, FetchPartition: fetched}).push(topic.TopicID, fetched.Records)
				}
			}
		}
	}
}

func (p *partition) push(topicID [16]byte, records []*kgo.Record) {
	if len(p.queue) == 0 {
		p.loop.queued = append(p.loop.queued, p)
	}
	p.topicID, p.queue = topicID, append(p.queue, records...)
	for _, record := range records {
		p.queueBytes += p.loop.sizeOf(record)
	}
}

// sizeOf is the size that the record has as a task.
func (l *loop) sizeOf(record *kgo.Record) int {
	if size, isStub := l.decompressor.ContentBytes(record); isStub {
		return topics.RecordBytes(&kgo.Record{}) + size
	}
	return topics.RecordBytes(record)
}

// takeTasks returns the next tasks, with their content.
func (l *loop) takeTasks() []*Task {
	tasks := l.dequeue()
	// Outside the lock, because decompressing takes time.
	records := make([]*kgo.Record, len(tasks))
	for i, task := range tasks {
		p := task.partition
		if p.stubs == nil {
			p.stubs = l.decompressor.NewReader()
		}
		if records[i] = p.stubs.Read(task.Record); i+1 == len(tasks) || tasks[i+1].partition != p {
			p.stubs.Idle()
		}
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	for i, task := range tasks {
		task.Record = records[i]
		if task.watched = topics.IsWatched(task.Record); task.watched {
			task.partition.watched = true
			task.partition.changes++
			l.commitSoon()
		}
	}
	return tasks
}

// dequeue turns up to one poll's worth of records into tasks, skipping those that need no work. Partitions take turns.
func (l *loop) dequeue() []*Task {
	l.mu.Lock()
	defer l.mu.Unlock()
	var tasks []*Task
	bytes, served := 0, 0
	hasRoom := func() bool { return len(tasks) < l.PollRecords && bytes < l.PollBytes }
	for ; served < len(l.queued) && hasRoom(); served++ {
		for p := l.queued[served]; p.hasReady() && hasRoom(); {
			if task := p.add(p.pop()); task != nil {
				tasks, bytes = append(tasks, task), bytes+task.size
				p.full = l.isOver(p, 100)
			}
		}
	}
	l.queued = slices.DeleteFunc(slices.Concat(l.queued[served:], l.queued[:served]), func(p *partition) bool { return len(p.queue) == 0 })
	return tasks
}

func (p *partition) pop() *kgo.Record {
	record := p.queue[0]
	p.queue[0], p.queue = nil, p.queue[1:]
	if p.queueBytes -= p.loop.sizeOf(record); len(p.queue) == 0 {
		p.queue = nil
	}
	return record
}
