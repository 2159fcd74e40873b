package fanout

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/platform/tuning"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
)

const (
	// queryTimeout bounds one query, so that a dead connection is given up.
	queryTimeout = 5 * time.Second

	pollRecords, windowRecords = 1000, 40_000
)

// Config is what the service needs.
type Config struct {
	Kafka     *kafka.Writer
	Positions *controldb.Sources
	// EndpointCache is the process's in-memory copy of the endpoints table.
	EndpointCache *endpointcache.Cache
	Sources       []*source.Source
	EventTypes    *eventtype.Catalog
	Versions      *version.List
	Tracer        *tracing.Tracer
	// Drain is how long work in progress may continue after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type fanout struct {
	Config
	reader         *source.Reader
	senderProgress *senderProgress
	pacer          pacer
	// sendingBudget is in the units of sendingCost, and filteringBudget in filter evaluation steps.
	sendingBudget, filteringBudget *budgets
	// listSending and listFiltering are the same for all long lists together.
	listSending, listFiltering *budgets
	// cpuSlots limits the overflow workers to half of the cores.
	cpuSlots *semaphore.Weighted
	// busyAt is when new events last came faster than they were handled.
	busyAt atomic.Pointer[time.Time]
	// hasFirstReads says that there are first reads to expire, even without a source.
	hasFirstReads atomic.Bool

	problems      *sourceProblems
	sourceStarts  sourceStarts
	sourceWorkers sourceWorkers
	// mappingSlots limits the source workers to half of the cores. They take turns at it.
	mappingSlots *semaphore.Weighted
	// schemaWaits is by the source's name.
	schemaWaits   map[string]*schemaWaits
	setAsideBytes atomic.Int64

	// routeMu keeps the events in order, and guards overflowing and deferred.
	routeMu     channelMutex
	overflowing overflowingTenants
	deferred    deferredCopies
	// overflowWorkers is used only by handle, so it needs no lock.
	overflowWorkers map[overflowWorkerKey]*overflowWorker
	running         sync.WaitGroup
}

// channelMutex is a mutex that may be held across requests. A wait for a sync.Mutex would stop the virtual time of tests.
type channelMutex chan struct{}

func (l channelMutex) Lock()   { l <- struct{}{} }
func (l channelMutex) Unlock() { <-l }

// Run fans out until ctx ends.
func Run(ctx context.Context, config Config) error { return newFanout(config).run(ctx) }

func (f *fanout) run(ctx context.Context) error {
	defer f.running.Wait()
	// The loops outlive ctx, because the consumer's drain waits for held events to be released.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	f.running.Go(func() { f.senderProgress.run(working) })
	f.running.Go(func() { f.watchOverflow(working) })

	started, stopSources := f.startSources(ctx)
	defer stopSources()
	return consumer.Run(ctx, consumer.Config{
		Cluster:     f.Kafka.Cluster,
		Service:     topics.Fanout,
		Options:     []kgo.Opt{kgo.ConsumeTopics(f.Kafka.Prefix.Events(), f.Kafka.Prefix.Overflow())},
		PollRecords: pollRecords,
		Window:      consumer.Window{Records: windowRecords, Bytes: 32 << 20},
		Drain:       f.Drain,
		MoreTopics:  started,
		Assigned:    f.inherit,
		Starts:      f.startOffsets,
	}, f.handle)
}

func newFanout(config Config) *fanout {
	return &fanout{
		Config:          config,
		reader:          &source.Reader{Events: config.Kafka.Prefix.Events(), Sources: config.Sources, MaxEventBytes: config.Kafka.MaxEventBytes},
		senderProgress:  newSenderProgress(config.Kafka),
		sendingBudget:   newBudgets(sendingBurst, sendingPerSecond),
		filteringBudget: newBudgets(filteringBurst, filteringPerSecond),
		listSending:     newBudgets(listBurst, listPerSecond),
		listFiltering:   newBudgets(filteringBurst, filteringPerSecond),
		cpuSlots:        semaphore.NewWeighted(int64(max(tuning.Cores/2, 1))),
		problems:        newSourceProblems(config.Log),
		sourceStarts:    sourceStarts{byTopic: map[string]map[string]controldb.SourcePosition{}},
		sourceWorkers:   sourceWorkers{byKey: map[sourceWorkerKey]*sourceWorker{}},
		mappingSlots:    semaphore.NewWeighted(int64(max(tuning.Cores/2, 1))),
		schemaWaits:     newSchemaWaits(config.Sources),
		overflowing:     newOverflowingTenants(),
		deferred:        deferredCopies{byPartition: map[*consumer.Assignment]map[string][]*deferredEvent{}, limit: maxDeferred},
		routeMu:         make(channelMutex, 1),
		overflowWorkers: map[overflowWorkerKey]*overflowWorker{},
	}
}

func (f *fanout) handle(ctx context.Context, tasks []*consumer.Task) {
	// Refresh after the poll, so that the cache has every endpoint that was created before these events.
	if f.retryUntilDone(ctx, "read the endpoints", f.EndpointCache.Refresh) != nil {
		return
	}
	tasks = f.passToOverflowWorkers(ctx, tasks)
	if isBacklog(tasks) {
		f.busyAt.Store(new(time.Now()))
	}
	reads, err := f.recordFirstReads(ctx, tasks)
	if err != nil || len(tasks) == 0 {
		return
	}

	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	out := f.newOutput(ctx)
	for _, task := range tasks {
		origins, arrivedAt := f.reader.Origins(task.Record), reads.arrival(task.Record)
		if origins[0].Source != nil {
			f.passToSourceWorker(ctx, &sourceRecord{task: task, record: task.Record, origins: origins, arrivedAt: arrivedAt})
		} else if task.Begin() {
			e, err := f.accept(task.Record, origins[0], arrivedAt)
			f.routeOrReject(task, parseResult{e, err}, out)
		}
	}
	out.flushLater(&f.running)
}

// isBacklog reports whether fan-out is behind. It checks age as well as count, because a producer's large batch fills a poll
// even when fan-out is idle.
func isBacklog(tasks []*consumer.Task) bool {
	late := time.Now().Add(-yieldTime)
	return len(tasks) >= pollRecords/2 && slices.ContainsFunc(tasks, func(task *consumer.Task) bool { return task.Timestamp.Before(late) })
}

// refreshIfStale refreshes the endpoint cache for a worker whose events have waited. It returns false if ctx ends first.
func (f *fanout) refreshIfStale(ctx context.Context, refreshedAt *time.Time) bool {
	if time.Since(*refreshedAt) < cacheMaxAge {
		return true
	}
	*refreshedAt = time.Now()
	return f.retryUntilDone(ctx, "read the endpoints", f.EndpointCache.Refresh) == nil
}

// retryUntilDone tries until it succeeds or ctx ends.
func (f *fanout) retryUntilDone(ctx context.Context, what string, try func(context.Context) error) error {
	return backoff.RetryWithTimeout(ctx, f.Log, what, queryTimeout, try)
}
