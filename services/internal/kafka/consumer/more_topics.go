package consumer

import "context"

const (
	// maxDroppedTopics is how many topics the client goes on asking for after MoreTopics has left them out. Dropping one takes a
	// rebalance, so they are dropped together.
	maxDroppedTopics = 100
	// maxQueuedWindows is how much the queues of MoreTopics may hold together, in windows, before those topics are paused.
	maxQueuedWindows = 2
)

func (l *loop) followMoreTopics(ctx context.Context) {
	for wanted := l.session.moreTopics; ; {
		l.want(wanted)
		l.client.AddConsumeTopics(wanted...)
		select {
		case <-ctx.Done():
			return
		case wanted = <-l.MoreTopics:
		}
	}
}

// want notes the topics. It starts the loop again once too many of the earlier ones are no longer among them.
func (l *loop) want(topics []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session.moreTopics = topics; l.moreTopicsPaused {
		l.client.PauseFetchTopics(topics...)
	}
	for _, topic := range topics {
		l.addedTopics[topic] = true
	}
	if len(l.addedTopics) > len(topics)+maxDroppedTopics {
		l.session.end()
	}
}

// limitMoreTopics bounds the queues' memory. Each partition may have one fetch in its queue, and MoreTopics can have thousands of them.
func (l *loop) limitMoreTopics() {
	queued := 0
	for _, p := range l.queued {
		if l.addedTopics[p.topic] {
			// What expands beyond this is still compressed.
			queued += min(p.queueBytes, defaultPollBytes)
		}
	}
	overLimit := queued > maxQueuedWindows*l.Window.Bytes
	switch {
	case overLimit && !l.moreTopicsPaused:
		l.client.PauseFetchTopics(l.session.moreTopics...)
	case !overLimit && l.moreTopicsPaused:
		l.client.ResumeFetchTopics(l.client.PauseFetchTopics()...)
	}
	l.moreTopicsPaused = overLimit
}
