package sender

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/shaping"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

const (
	// refreshInterval is how long a queued delivery can miss a change to its endpoint.
	refreshInterval = 250 * time.Millisecond
)

// Config is what the service needs.
type Config struct {
	Kafka       *kafka.Writer
	Backlog     *backlog.Store
	KeyQueue    *keyqueue.Store
	Endpoints   *controldb.Endpoints
	Incidents   *controldb.Incidents
	DeliveryLog deliverylog.Reader
	// EndpointCache is the process's in-memory copy of the endpoints table.
	EndpointCache *endpointcache.Cache
	Redis         *redis.Store
	Vault         *vault.Vault
	Profiles      *profile.Set
	Versions      *version.List
	Outbound      outbound.Connector
	Tracer        *tracing.Tracer
	// Queued, if set, is told which pull endpoints have new deliveries. It must not block.
	Queued func(endpointIDs []string)
	// MaxConcurrency applies to the endpoints that set none.
	MaxConcurrency int
	// MaxInFlight bounds the requests of all endpoints together. A large one counts as several.
	MaxInFlight int
	// MaxParkedAge is how long a parked delivery waits before it fails.
	MaxParkedAge time.Duration
	// Drain is how long attempts in flight may continue after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type sender struct {
	Config
	endpoints *endpointView
	lanes     *scheduler
	backlog   *backlogWorker
	keyQueue  *keyQueueWorker
	shaper    *shaping.Shaper
	outage    *outageDetector
	holds     *holdReporter
	starved   starvedEndpoints
	stalls    stallDetector
	// faultLog keeps an outage from writing a line for each request.
	faultLog rate.Sometimes
	// seenChanges is the endpoint cache's change count when the lanes were last refreshed.
	seenChanges int
	// noLookupsUntil is when polls may ask the delivery log about their retries again.
	noLookupsUntil time.Time
}

func newSender(config Config) *sender {
	s := &sender{
		Config: config, endpoints: newEndpointView(config), outage: newOutageDetector(config.Log),
		shaper: shaping.New(config.Versions), holds: newHoldReporter(config.Redis), faultLog: rate.Sometimes{Interval: 5 * time.Second},
	}
	s.lanes = newScheduler(config, s.endpoints.policy, s.deliver)
	s.lanes.storeDown = &s.endpoints.storeDown
	s.backlog = &backlogWorker{Config: config, lanes: s.lanes, endpoints: s.endpoints, loading: semaphore.NewWeighted(payloadLoads)}
	s.keyQueue = &keyQueueWorker{backlogWorker: s.backlog, assigned: make(chan struct{}, 1)}
	return s
}

// Run sends until ctx ends.
func Run(ctx context.Context, config Config) error { return newSender(config).run(ctx) }

func (s *sender) run(ctx context.Context) error {
	// Load the endpoints first, so that they can be served even if the database goes down later.
	s.endpoints.refresh(ctx, nil)

	// The loops outlive ctx, because the consumer's drain waits for parked rows to be written and deleted.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	every := func(interval time.Duration, work func(context.Context)) {
		loops.Go(func() { background.Every(working, interval, work) })
	}
	s.stalls.heartbeat(working)
	loops.Go(func() { s.backlog.run(working) })
	loops.Go(func() { s.keyQueue.run(working) })
	loops.Go(func() { s.lanes.run(working) })
	every(heartbeatInterval, s.stalls.heartbeat)
	every(refreshInterval, s.refreshLanes)
	every(refreshInterval, s.reportHolds)
	every(refreshInterval, func(context.Context) { slotUsage.WithLabelValues().Set(s.lanes.usage()) })
	every(refreshInterval, func(ctx context.Context) {
		s.endpoints.saveDisabled(ctx)
		s.endpoints.incidents.flush(ctx, s.Incidents)
	})
	every(orphanCheckInterval, (&orphanFinder{backlogWorker: s.backlog}).check)
	every(outageWindow/10, s.outage.expire)
	every(shortIdleTimeout, func(context.Context) { s.endpoints.closeDestinations(s.lanes.evictIdle(manyLanes, time.Now())) })
	every(laneIdleTimeout, func(context.Context) { s.endpoints.forget(s.lanes.forget(time.Now().Add(-laneIdleTimeout))) })

	err := consumer.Run(ctx, consumer.Config{
		Cluster: s.Kafka.Cluster,
		Service: topics.Sender,
		Options: []kgo.Opt{
			kgo.ConsumeTopics(s.Kafka.Prefix.Deliveries()),
			// A busy sender pauses its partitions often, and one that is resumed waits for the fetch in flight.
			kgo.FetchMaxWait(125 * time.Millisecond),
		},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 40_000, Bytes: 32 << 20},
		Drain:       s.Drain,
		Assigned:    s.assigned,
		Behind:      func() bool { return s.lanes.parkingBehind.Load() || s.lanes.storingBehind.Load() },
	}, s.handle)

	stopWorking()
	loops.Wait()
	s.lanes.workers.Wait()
	s.endpoints.saveDisabled(context.WithoutCancel(ctx))
	s.holds.report(context.WithoutCancel(ctx), 0, nil, nil)
	return err
}

func (s *sender) assigned(partition *consumer.Assignment) {
	// Its previous owner may have counted failures.
	s.endpoints.health.InvalidateAll()
	s.backlog.addPartition(partition)
	background.Signal(s.keyQueue.assigned)
}

// refreshLanes applies endpoint changes to the lanes that have jobs, which would otherwise wait for their next record.
func (s *sender) refreshLanes(ctx context.Context) {
	s.endpoints.reconnect(ctx)
	redisIsBack := s.endpoints.health.Reconnect(ctx)
	if !s.lanes.hasJobs() {
		return
	}
	anyUnknown := s.endpoints.anyUnknown.Swap(false)
	s.endpoints.refresh(ctx, nil)
	if redisIsBack || anyUnknown {
		s.endpoints.refresh(ctx, s.lanes.waitingEndpoints())
	}
	if changes := s.EndpointCache.Changes(); changes != s.seenChanges || anyUnknown || redisIsBack {
		s.seenChanges = changes
		s.lanes.refreshAll()
	}
}

func (s *sender) reportHolds(ctx context.Context) {
	failing, unreachable := s.lanes.held()
	causes := s.outage.causes(len(unreachable) > 0)
	s.starved.addTo(unreachable, s.lanes)
	s.holds.report(ctx, failing, unreachable, causes)
}
