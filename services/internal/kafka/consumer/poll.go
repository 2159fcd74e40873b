package consumer

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

// maxStubs limits the records that are left compressed between two polls. Each stub still takes 200 bytes.
const maxStubs = 100_000

func (l *loop) poll(ctx context.Context, handle func([]*Task)) {
	for ctx.Err() == nil {
		woken := l.fetchUntilWoken(ctx)
		if tasks := l.takeTasks(); len(tasks) > 0 || woken {
			handle(tasks)
		}
	}
}

func (l *loop) fetchUntilWoken(ctx context.Context) (woken bool) {
	if l.WakeAt != nil && !l.WakeAt().IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		alarm := time.AfterFunc(time.Until(l.WakeAt()), cancel)
		defer func() { woken = !alarm.Stop() }()
	}
	l.fetch(ctx)
	return false
}

// fetch fills the queues, unless they already hold enough. It blocks only if there is nothing else to do.
func (l *loop) fetch(ctx context.Context) {
	waiting, interrupt := context.WithCancel(ctx)
	defer interrupt()
	var fetches kgo.Fetches
	switch l.planFetch(interrupt) {
	case skipFetch:
		return
	case takeFetched:
		fetches = l.client.PollFetches(nil) //nolint:staticcheck // The client's way to poll without waiting.
	case awaitFetch:
		fetches = l.client.PollFetches(waiting)
	}
	l.enqueue(fetches)
	l.rewindReleased()
	l.client.AllowRebalance()
	l.decompressor.SetStubBudget(maxStubs)

	fetches.EachError(func(topic string, partition int32, err error) {
		switch {
		case errors.Is(err, context.Canceled), errors.Is(err, kafka.ErrFetchDeferred):
		case errors.Is(err, kerr.InvalidSessionTimeout) && l.session.timeout < maxSessionTimeout:
			l.lengthenSession()
		case errors.Is(err, kerr.UnknownTopicID):
			l.forgetTopic(topic)
		default:
			l.log.Warn("cannot fetch; trying again", "topic", topic, "partition", partition, "error", err)
		}
	})
}

type fetchPlan int

const (
	awaitFetch fetchPlan = iota
	// takeFetched keeps a long queue from holding up the other partitions.
	takeFetched
	skipFetch
)

func (l *loop) planFetch(interrupt context.CancelFunc) fetchPlan {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pauseFull()
	if len(l.released) > 0 {
		return takeFetched
	}
	plan := awaitFetch
	for _, p := range l.queued {
		switch {
		case !p.hasReady():
		case !p.paused:
			return skipFetch
		default:
			plan = takeFetched
		}
	}
	l.interruptPoll = interrupt
	return plan
}
