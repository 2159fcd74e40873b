package consumer

// Window bounds the unfinished tasks. Finished ones do not count, so one task
// that hangs does not stop its partition. A partition may overshoot by one poll.
type Window struct {
	Records, Bytes int
}

// minShares keeps one partition from filling the window before others are busy.
const minShares = 4

// isOver reports whether p holds more than the given percentage of its share.
func (l *loop) isOver(p *partition, percent int) bool {
	shares := max(l.busy, minShares)
	return p.records*shares*100 > l.Window.Records*percent || p.bytes*shares*100 > l.Window.Bytes*percent
}

// pauseFull stops fetching the partitions that have used up their share of the
// window. The loop goes on polling the others.
func (l *loop) pauseFull() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range l.partitions {
		if !p.paused && l.isOver(p, 100) {
			p.paused = true
			l.client.PauseFetchPartitions(p.asSet())
		}
	}
}

// resumeIfRoom resumes at half, so that a fetch arrives before the work runs out.
func (l *loop) resumeIfRoom(p *partition) {
	if p.paused && !l.isOver(p, 50) {
		p.paused = false
		l.client.ResumeFetchPartitions(p.asSet())
	}
}
