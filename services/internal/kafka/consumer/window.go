package consumer

// Window bounds the unfinished tasks. Finished ones do not count, so one task
// that hangs does not stop its partition. A partition may overshoot by one record.
type Window struct {
	Records, Bytes int
}

const (
	// minShares keeps one partition from filling the window before others are busy.
	minShares = 4
	// longQueuePolls is how many polls a partition's queue may be worth before the loop looks for other records meanwhile.
	longQueuePolls = 4
)

// isOver reports whether p holds the given percentage of its share.
func (l *loop) isOver(p *partition, percent int) bool {
	shares := max(l.busy, minShares)
	return p.records*shares*100 >= l.Window.Records*percent || p.bytes*shares*100 >= l.Window.Bytes*percent
}

// pauseFull stops fetching the partitions that have used up their share of the
// window, or have a long queue. The loop goes on polling the others.
func (l *loop) pauseFull() {
	for _, p := range l.partitions {
		p.full = p.full || l.isOver(p, 100)
		l.steerFetching(p)
	}
}

// resumeIfRoom resumes at half, so that a fetch arrives before the work runs out.
func (l *loop) resumeIfRoom(p *partition) {
	if !p.full || l.isOver(p, 50) {
		return
	}
	p.full = false
	if len(p.queue) == 0 {
		l.steerFetching(p)
	} else if l.interruptPoll != nil {
		l.interruptPoll()
	}
}

func (l *loop) steerFetching(p *partition) {
	// Once paused, it stays so until its queue is used up: a fetch before that would be dropped if it filled again.
	pause := p.full || p.queueBytes > longQueuePolls*l.PollBytes || len(p.queue) > 0 && (p.paused || p.drained != nil)
	switch {
	case pause && !p.paused:
		l.client.PauseFetchPartitions(p.asSet())
	case !pause && p.paused:
		l.client.ResumeFetchPartitions(p.asSet())
	}
	p.paused = pause
}
