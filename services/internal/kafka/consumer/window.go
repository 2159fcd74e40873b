package consumer

import (
	"iter"
	"maps"
	"slices"
)

// Window bounds the unfinished tasks. Finished ones do not count, so one task
// that hangs does not stop its partition. A partition may overshoot by one record.
type Window struct {
	Records, Bytes int
}

const (
	// minShares keeps one partition from filling the window before others are busy.
	minShares = 4
	// longQueuePolls is the size, in polls, above which a partition's queue counts as long. The loop then pauses that
	// partition and fetches the others.
	longQueuePolls = 4
)

// isOver reports whether p holds at least the given percentage of its share of the window.
func (l *loop) isOver(p *partition, percent int) bool {
	shares := max(*p.busy, minShares)
	return p.records*shares*100 >= l.Window.Records*percent || p.bytes*shares*100 >= l.Window.Bytes*percent
}

// pauseFull stops fetching the partitions that have used up their share of the
// window, or have a long queue. The loop goes on polling the others.
func (l *loop) pauseFull() {
	for _, p := range l.partitions {
		p.full = p.full || l.isOver(p, 100)
	}
	l.updatePauses(maps.Values(l.partitions))
	l.limitMoreTopics()
}

// resumeIfRoom resumes a full partition once it is below half of its share, so that a fetch arrives before the work runs
// out.
func (l *loop) resumeIfRoom(p *partition) {
	if !p.full || l.isOver(p, 50) {
		return
	}
	p.full = false
	if len(p.queue) == 0 {
		l.updatePauses(slices.Values([]*partition{p}))
	} else if l.interruptPoll != nil {
		l.interruptPoll()
	}
}

// updatePauses tells the client of all changes at once, because each call copies its whole list of paused partitions.
func (l *loop) updatePauses(partitions iter.Seq[*partition]) {
	toPause, toResume := map[string][]int32{}, map[string][]int32{}
	for p := range partitions {
		// A paused partition stays paused until its queue is empty. An earlier fetch would be dropped if the partition filled up
		// again.
		pause := p.full || p.held || p.queueBytes > longQueuePolls*l.PollBytes || len(p.queue) > 0 && (p.paused || p.drained != nil)
		switch {
		case pause && !p.paused:
			toPause[p.topic] = append(toPause[p.topic], p.index)
		case !pause && p.paused:
			toResume[p.topic] = append(toResume[p.topic], p.index)
		}
		p.paused = pause
	}
	if len(toPause) > 0 {
		l.client.PauseFetchPartitions(toPause)
	}
	if len(toResume) > 0 {
		l.client.ResumeFetchPartitions(toResume)
	}
}
