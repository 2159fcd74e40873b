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
	"github.com/hookferry/hookferry/services/internal/vault"
	"github.com/hookferry/hookferry/services/internal/webhook"
)

// tendInterval is how long a queued delivery can miss a change to its endpoint.
const tendInterval = 250 * time.Millisecond

// Config is what the service needs.
type Config struct {
	Kafka    *kafka.Writer
	Store    *store.Store
	Catalog  *catalog.Catalog
	Health   *health.Board
	Vault    *vault.Vault
	Profiles *profile.Set
	Webhooks *webhook.Client
	// MaxConcurrency applies to the endpoints that set none.
	MaxConcurrency int
	// Drain is how long attempts under way may go on after a stop or a rebalance.
	Drain time.Duration
	Log   *slog.Logger
}

type sender struct {
	Config
	roster *roster
	lanes  *lanes
}

// job is a delivery record that waits for its attempt.
type job struct {
	*consumer.Task
	delivery *hookferryv1.Delivery
}

// Run sends until ctx ends.
func Run(ctx context.Context, config Config) error {
	s := &sender{Config: config, roster: newRoster(config)}
	s.lanes = newLanes(s.roster.admission, s.deliver)

	tending, stopTending := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { retry.Every(tending, tendInterval, s.tend) })
	background.Go(func() { retry.Every(tending, tendInterval, s.roster.saveSwitches) })

	err := consumer.Run(ctx, consumer.Config{
		Cluster:     config.Kafka.Cluster,
		Service:     topics.Sender,
		Options:     []kgo.Opt{kgo.ConsumeTopics(config.Kafka.Prefix.Deliveries())},
		PollRecords: 1000,
		Window:      consumer.Window{Records: 50_000, Bytes: 64 << 20},
		Drain:       config.Drain,
	}, s.handle)

	stopTending()
	background.Wait()
	s.lanes.wait()
	s.roster.saveSwitches(context.WithoutCancel(ctx))
	return err
}

func (s *sender) handle(ctx context.Context, tasks []*consumer.Task) {
	jobs := s.dropCopies(ctx, s.decode(tasks))
	// Read after the poll, so that a replay sees the Enable that came before it.
	s.roster.refresh(ctx, endpointsOf(jobs))
	s.lanes.add(jobs)
}

// tend keeps the lanes that have a queue up to date between polls.
func (s *sender) tend(ctx context.Context) {
	s.roster.reconnect(ctx)
	s.roster.refresh(ctx, s.lanes.queuedEndpoints())
	s.lanes.dispatchAll()
}

func (s *sender) decode(tasks []*consumer.Task) []job {
	jobs := make([]job, 0, len(tasks))
	for _, task := range tasks {
		if d, err := topics.DecodeDelivery(task.Value); err == nil {
			jobs = append(jobs, job{task, d})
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
		claims = append(claims, health.Claim{Attempt: attemptOf(j.delivery), Partition: j.Partition, Offset: j.Offset})
	}
	for i, granted := range s.roster.health.Claim(ctx, claims) {
		if granted {
			kept = append(kept, retries[i])
		} else {
			retries[i].Done()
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
