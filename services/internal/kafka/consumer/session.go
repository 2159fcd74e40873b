package consumer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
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

func (l *loop) connect(ctx context.Context) error {
	options := []kgo.Opt{
		kgo.WithContext(ctx),
		kgo.ConsumerGroup(l.Cluster.Prefix.Group(l.Service)),
		kgo.SessionTimeout(l.session.timeout),
		kgo.HeartbeatInterval(heartbeatInterval),
		kgo.RebalanceTimeout(l.Drain + time.Minute),
		// Automatic commits know nothing of unfinished tasks, and overwrite the hint.
		kgo.DisableAutoCommit(),
		// No partition may be taken away between a poll and its registration.
		kgo.BlockRebalanceOnPoll(),
		kgo.OnOffsetsFetched(l.onOffsetsFetched),
		kgo.OnPartitionsRevoked(l.onRevoked),
		kgo.OnPartitionsLost(l.onLost),
		// When in doubt, repeat records and skip none.
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		// Transaction markers take up offsets. If they were hidden, they would count as lag for ever.
		kgo.KeepControlRecords(),
		kgo.FetchMaxWait(fetchMaxWait),
		// The default of 50 MiB a broker would dwarf the window.
		kgo.FetchMaxBytes(4 << 20),
		// FetchMaxBytes counts compressed bytes, so decompression needs its own limit.
		kgo.WithDecompressor(l.decompressor),
	}
	if l.Cluster.Embedded {
		// That broker cannot remove a deleted topic from a session, and would answer every later fetch at once.
		options = append(options, kgo.DisableFetchSessions())
	}
	if l.Starts != nil {
		options = append(options, kgo.AdjustFetchOffsetsFn(l.applyStarts))
	}
	// The callbacks lock mu before they use the client, and may run at once.
	l.mu.Lock()
	defer l.mu.Unlock()
	client, err := l.Cluster.NewClient(append(options, l.Options...)...)
	if err != nil {
		return fmt.Errorf("set up the %s consumer: %w", l.Service, err)
	}
	l.client = client
	return nil
}

func (l *loop) stop(ctx context.Context) {
	l.mu.Lock()
	l.stopping = true
	l.mu.Unlock()
	l.handOver(ctx, l.owned())

	leaving, cancel := context.WithTimeout(ctx, brokerTimeout)
	defer cancel()
	if err := l.client.LeaveGroupContext(leaving); err != nil {
		l.log.Warn("cannot leave the group; its other members take over after the session timeout", "error", err)
	}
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
