// Package sender makes the attempts: one HTTP request for each delivery record.
package sender

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/catalog"
	"github.com/hookferry/hookferry/services/internal/consumer"
	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/profile"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/topics"
	"github.com/hookferry/hookferry/services/internal/tracing"
	"github.com/hookferry/hookferry/services/internal/vault"
	"github.com/hookferry/hookferry/services/internal/webhook"
)

const (
	// tendInterval is how long a queued delivery can miss a change to its endpoint.
	tendInterval = 250 * time.Millisecond
	// laneMemory is how long an idle endpoint's pace is remembered.
	laneMemory = time.Minute
	// secretMemory is how long a secret that is out of use stays decrypted.
	secretMemory = time.Minute
)

// Config is what the service needs.
type Config struct {
	Kafka    *kafka.Writer
	Store    *store.Store
	Catalog  *catalog.Catalog
	Health   *health.Board
	Vault    *vault.Vault
	Profiles *profile.Set
	Webhooks *webhook.Client
	Tracer   *tracing.Tracer
	// MaxConcurrency applies to the endpoints that set none.
	MaxConcurrency int
	// MaxInFlight bounds the requests of all endpoints together. A large one counts as several.
	MaxInFlight int
	// MaxParkedAge is how long a parked delivery waits before it fails.
	MaxParkedAge time.Duration
	// Drain is how long attempts under way may go on after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type sender struct {
	Config
	roster *roster
	lanes  *scheduler
	keeper *keeper
	pulse  pulse
}

// Run sends until ctx ends.
func Run(ctx context.Context, config Config) error {
	s := &sender{Config: config, roster: newRoster(config)}
	s.lanes = newScheduler(config, s.roster.admission, s.deliver)
	s.keeper = &keeper{Config: config, lanes: s.lanes, roster: s.roster}
	// Known from the start, endpoints can be served if the database then goes down.
	s.roster.refresh(ctx, nil)

	// These go on through the drain, which waits for parked rows to be written and deleted.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	s.pulse.beat(working)
	background.Go(func() { retry.Every(working, pulseInterval, s.pulse.beat) })
	background.Go(func() { s.keeper.run(working) })
	background.Go(func() { s.lanes.run(working) })
	background.Go(func() { retry.Every(working, tendInterval, s.tend) })
	background.Go(func() { retry.Every(working, tendInterval, s.roster.saveSwitches) })
	background.Go(func() {
		retry.Every(working, tendInterval, func(ctx context.Context) { s.roster.alarms.tell(ctx, s.Store) })
	})
	background.Go(func() { retry.Every(working, secretMemory, s.roster.forgetStaleTargets) })
	background.Go(func() {
		retry.Every(working, laneMemory, func(context.Context) { s.lanes.forgetIdle(time.Now().Add(-laneMemory)) })
	})

	err := consumer.Run(ctx, consumer.Config{
		Cluster: config.Kafka.Cluster,
		Service: topics.Sender,
		Options: []kgo.Opt{
			kgo.ConsumeTopics(config.Kafka.Prefix.Deliveries()),
			// A busy sender pauses its partitions often, and one that is resumed waits for the fetch in flight.
			kgo.FetchMaxWait(125 * time.Millisecond),
		},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 40_000, Bytes: 32 << 20},
		Drain:       config.Drain,
		Assigned:    s.keeper.adopt,
	}, s.handle)

	stopWorking()
	background.Wait()
	s.lanes.workers.Wait()
	s.roster.saveSwitches(context.WithoutCancel(ctx))
	return err
}

func (s *sender) handle(ctx context.Context, tasks []*consumer.Task) {
	jobs := s.dropCopies(ctx, s.decode(tasks))
	// Read after the poll, so that a replay sees the Enable that came before it.
	s.roster.refresh(ctx, endpointsOf(jobs))
	s.keeper.sweepNew(ctx)
	s.lanes.add(jobs)
}

// tend keeps the lanes that wait up to date between polls.
func (s *sender) tend(ctx context.Context) {
	s.roster.reconnect(ctx)
	s.lanes.readmit(func(endpointIDs []string) { s.roster.refresh(ctx, endpointIDs) })
}

func (s *sender) decode(tasks []*consumer.Task) []job {
	jobs, now := make([]job, 0, len(tasks)), time.Now()
	for _, task := range tasks {
		if d, err := topics.DecodeDelivery(task.Value); err == nil {
			sharePayload(d.GetEvent(), task.Value)
			jobs = append(jobs, job{delivery: d, owner: task.Assignment(), task: task, offset: task.Offset, since: now})
		} else if task.Begin() {
			batch := s.Kafka.NewBatch(task.Context())
			batch.AddDeadLetter(task.Record, err)
			batch.Then(task.Done)
		}
	}
	return jobs
}

// dropCopies finishes the retries that another record has claimed. A crash
// between producing a retry and committing leaves such a copy.
func (s *sender) dropCopies(ctx context.Context, jobs []job) []job {
	var kept, retries []job
	var claims []health.Claim
	for _, j := range jobs {
		if j.delivery.GetAttempt() == 1 {
			kept = append(kept, j)
			continue
		}
		retries = append(retries, j)
		claims = append(claims, health.Claim{
			Attempt: attemptOf(j.delivery), Partition: j.owner.Partition(), Offset: j.offset, Delay: s.roster.delayBefore(j.delivery),
		})
	}
	for i, granted := range s.roster.health.Claim(ctx, claims) {
		if granted {
			kept = append(kept, retries[i])
		} else {
			retries[i].task.Done()
		}
	}
	return kept
}

func attemptOf(d *hookferryv1.Delivery) health.Attempt {
	return health.Attempt{DeliveryID: d.GetId(), Number: d.GetAttempt()}
}

func endpointsOf(jobs []job) []string {
	var endpointIDs []string
	seen := map[string]bool{}
	for _, j := range jobs {
		if id := j.delivery.GetEndpointId(); !seen[id] {
			seen[id] = true
			endpointIDs = append(endpointIDs, id)
		}
	}
	return endpointIDs
}
