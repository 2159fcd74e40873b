// Package consumer is the consumer loop that every service runs. It hands out a partition's records as tasks that may finish
// in any order. It commits only up to the first unfinished task, so a crash never skips a record.
package consumer

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

const (
	// commitInterval bounds the finished work that a crash repeats.
	commitInterval = 500 * time.Millisecond
	// heartbeatInterval is how long a member takes to hear of a rebalance.
	heartbeatInterval = time.Second
	// fetchMaxWait is how long a resumed partition waits for the fetch in flight. A shorter wait would cost more requests
	// while idle.
	fetchMaxWait = 250 * time.Millisecond
	// brokerTimeout bounds each request that a stop or a rebalance waits for.
	brokerTimeout = 3 * time.Second
	// defaultPollBytes limits how much a handler that decodes its tasks copies at once.
	defaultPollBytes = 4 << 20
)

// Config sets up one member of a consumer group.
type Config struct {
	Cluster kafka.Cluster
	// Service names the group.
	Service string
	// Options name the topics, and may override the loop's own fetch options.
	Options []kgo.Opt
	// PollRecords is the maximum number of tasks in one call of the handler.
	PollRecords int
	// PollBytes limits their total size, which the last record may exceed. The default is defaultPollBytes.
	PollBytes int
	Window    Window
	// Drain is how long begun tasks may go on after a stop or a rebalance.
	Drain time.Duration
	// Assigned, if set, is called for each partition before its first task. It must return at once, without calling into
	// this package.
	Assigned func(*Assignment)
	// Behind, if set, reports whether the service cannot keep up with its tasks. Commits then tell the producer of watched
	// records (see topics.Watch) to stop sending. It must return at once, without calling into this package.
	Behind func() bool
	// WakeAt, if set, returns when the handler wants its next call even without tasks, or the zero time. It is called between
	// calls of the handler, on the same goroutine.
	WakeAt func() time.Time
	// MoreTopics, if set, supplies the further topics to consume: all of them, whenever they change. They have a
	// Window of their own, so that thousands of them leave the others their share.
	MoreTopics <-chan []string
	// Starts, if set, returns the start offsets for the topics' partitions that have no commit. A partition that it omits is
	// read from the beginning. It may fail only when ctx ends.
	Starts func(ctx context.Context, topics []string) (map[string]map[int32]int64, error)
}

// Handler takes the tasks of one poll. The next poll waits for it to return,
// but a rebalance does not. Its context ends when the loop has drained.
type Handler func(ctx context.Context, tasks []*Task)

type loop struct {
	Config
	log          *slog.Logger
	client       *kgo.Client
	decompressor *kafka.Decompressor
	session      *session
	// commitNow requests a commit before the next interval.
	commitNow chan struct{}

	// committing is a lock that keeps an older position from being committed after a newer one. It is held across requests,
	// and a wait for a mutex would stop the virtual time of tests.
	committing chan struct{}

	// mu guards what follows, and every partition and task.
	mu         sync.Mutex
	partitions map[partitionKey]*partition
	// busy counts the partitions that have unfinished tasks. Those of MoreTopics are in moreBusy.
	busy, moreBusy int
	// addedTopics are all that MoreTopics has given this client.
	addedTopics map[string]bool
	// queued has the partitions whose queue is not empty, in the order of their turns.
	queued []*partition
	// released has the held partitions that are to be read again.
	released []*partition
	// moreTopicsPaused is true while MoreTopics are paused.
	moreTopicsPaused bool
	// interruptPoll, if set, ends a wait for a fetch.
	interruptPoll context.CancelFunc
	stopping      bool
}

// Run consumes until ctx ends, then drains, commits and leaves the group.
func Run(ctx context.Context, config Config, handle Handler) error {
	config.PollBytes = cmp.Or(config.PollBytes, defaultPollBytes)
	for s := (&session{timeout: sessionTimeout}); ; {
		var attempt context.Context
		attempt, s.end = context.WithCancel(ctx)
		err := run(attempt, config, s, handle)
		if s.end(); err != nil || ctx.Err() != nil {
			return err
		}
	}
}

// run is Run with one client.
func run(ctx context.Context, config Config, s *session, handle Handler) error {
	l := &loop{
		session:      s,
		decompressor: config.Cluster.NewDecompressor(),
		commitNow:    make(chan struct{}, 1),
		committing:   make(chan struct{}, 1),
		Config:       config,
		log:          config.Cluster.Log.With("service", config.Service),
		partitions:   map[partitionKey]*partition{},
		addedTopics:  map[string]bool{},
	}
	l.decompressor.SetStubBudget(maxStubs)
	// Work outlives ctx, so that it can drain.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	if err := l.connect(working); err != nil {
		return err
	}

	var running sync.WaitGroup
	running.Go(func() { l.poll(ctx, func(tasks []*Task) { handle(working, tasks) }) })
	running.Go(func() { l.commitLoop(working) })
	running.Go(func() { l.followMoreTopics(ctx) })

	<-ctx.Done()
	l.stop(working)
	stopWorking()
	running.Wait()
	l.client.CloseAllowingRebalance()
	return nil
}
