package consumer

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Hold gives back this task and the later ones of its partition, and stops reading the partition. None of them may have had
// an effect. After release, their records come again as new tasks. Meanwhile the partition takes no memory and no share of
// the window, and a stop or a rebalance does not wait for it.
func (t *Task) Hold() (release func()) {
	p := t.partition
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	if t.finished || p.ctx.Err() != nil {
		return func() {}
	}
	_, finished := p.position()
	p.finishedAhead = slices.DeleteFunc(finished, func(s span) bool { return s.start <= t.Offset })
	for kept := t.previous; p.last != kept; {
		p.last.finished = true
		p.remove(p.last)
	}
	p.next = kgo.EpochOffset{Epoch: t.LeaderEpoch, Offset: t.Offset}
	p.queue, p.queueBytes, p.full, p.held = nil, 0, false, true
	p.loop.queued = slices.DeleteFunc(p.loop.queued, func(other *partition) bool { return other == p })
	// The next poll pauses it. What is fetched until then is dropped.
	return p.release
}

func (p *partition) release() {
	l := p.loop
	l.mu.Lock()
	defer l.mu.Unlock()
	l.released = append(l.released, p)
	if l.interruptPoll != nil {
		l.interruptPoll()
	}
}

// rewindReleased resumes the released partitions where they were held. The client wants this done between a poll and AllowRebalance.
func (l *loop) rewindReleased() {
	offsets := map[string]map[int32]kgo.EpochOffset{}
	l.mu.Lock()
	released := slices.DeleteFunc(l.released, func(p *partition) bool { return p.drained != nil })
	for _, p := range released {
		if offsets[p.topic] == nil {
			offsets[p.topic] = map[int32]kgo.EpochOffset{}
		}
		offsets[p.topic][p.index], p.held = kgo.EpochOffset{Epoch: -1, Offset: p.next.Offset}, false
		p.changes++ // The next commit clears the mark.
	}
	l.updatePauses(slices.Values(released))
	l.released = nil
	l.mu.Unlock()
	l.client.SetOffsets(offsets)
}
