package consumer

import (
	"context"
	"slices"
	"time"
)

const (
	// sessionTimeout is how long a crashed member's partitions stay idle. It is the minimum that brokers allow by default,
	// and leaves time to catch up within 15 s.
	sessionTimeout = 6 * time.Second
	// maxSessionTimeout ends the search for a timeout that the brokers accept.
	maxSessionTimeout = 90 * time.Second
)

// session is what Run keeps when it starts its loop again. It does so for what a client cannot adapt to: brokers that demand a
// longer session timeout, and a topic that is deleted and recreated.
type session struct {
	timeout time.Duration
	// moreTopics came last from Config.MoreTopics.
	moreTopics []string
	// end stops the current loop.
	end context.CancelFunc
}

func (l *loop) lengthenSession() {
	l.log.Warn("the brokers refuse the session timeout; trying twice as long", "refused", l.session.timeout.String())
	l.session.timeout *= 2
	l.session.end()
}

// forgetTopic drops the positions in a deleted topic, which would skip records of a new one with its name.
func (l *loop) forgetTopic(topic string) {
	deleted := slices.DeleteFunc(l.owned(), func(p *partition) bool { return p.topic != topic })
	if len(deleted) > 0 {
		l.log.Warn("a topic was deleted; joining the group again, to read it if it is recreated", "topic", topic)
	}
	l.each(deleted, (*partition).fence)
	l.session.end()
}
