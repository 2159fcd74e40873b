package consumer

import (
	"context"
	"slices"
)

const (
	// maxDroppedTopics is how many topics the client goes on asking for after MoreTopics has left them out. Dropping one takes a
	// rebalance, so they are dropped together.
	maxDroppedTopics = 100
	// crowdedWindows is how much all queues together may hold, in windows, before MoreTopics are paused.
	crowdedWindows = 2
)

func (l *loop) followMoreTopics(ctx context.Context) {
	for wanted := l.session.moreTopics; ; {
		l.client.AddConsumeTopics(wanted...)
		l.mu.Lock()
		if l.session.moreTopics = wanted; l.crowded {
			l.client.PauseFetchTopics(wanted...)
		}
		l.mu.Unlock()
		l.dropUnwanted(wanted)
		select {
		case <-ctx.Done():
			return
		case wanted = <-l.MoreTopics:
		}
	}
}

// dropUnwanted starts the loop again once too many of its topics are no longer wanted.
func (l *loop) dropUnwanted(wanted []string) {
	l.addedTopics = slices.Compact(slices.Sorted(slices.Values(append(l.addedTopics, wanted...))))
	if len(l.addedTopics) > len(wanted)+maxDroppedTopics {
		l.session.end()
	}
}

// pauseIfCrowded bounds the queues' memory. Each partition may have one fetch in its queue, and MoreTopics can have thousands.
func (l *loop) pauseIfCrowded() {
	queued := 0
	for _, p := range l.queued {
		queued += p.queueBytes
	}
	crowded := queued > crowdedWindows*l.Window.Bytes
	switch {
	case crowded && !l.crowded:
		l.client.PauseFetchTopics(l.session.moreTopics...)
	case !crowded && l.crowded:
		l.client.ResumeFetchTopics(l.client.PauseFetchTopics()...)
	}
	l.crowded = crowded
}
