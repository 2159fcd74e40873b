package control

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound/shaping"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	// pullCheckInterval is how often a replica looks for what no message in Redis told it: changed endpoints, and deliveries that are due.
	pullCheckInterval = time.Second
	// pullTimeout bounds one query, and one wait for a turn.
	pullTimeout = 10 * time.Second
	// pullQueriesPerTenant is half of the connections of storage.Pulls.
	pullQueriesPerTenant = 2
)

// Pulls hands out the deliveries of pull endpoints, and takes their acknowledgements. All that lasts is in the key queue, so a consumer
// may use any replica for each call.
type Pulls struct {
	queue     *keyqueue.Store
	endpoints *endpointcache.Cache
	tokens    *pullTokens
	polls     *polls
	kafka     *kafka.Writer
	redis     *redis.Store
	waker     *redis.Waker
	profiles  *profile.Set
	shaper    *shaping.Shaper
	log       *slog.Logger

	queries storage.TenantLimiter
	// responses and tenantResponses limit the responses that are in memory.
	responses       *semaphore.Weighted
	tenantResponses storage.TenantLimiter
	// used is signalled by each poll, and stopped is closed when Run's context ends.
	used, stopped chan struct{}
}

func newPulls(c Config, endpoints *Endpoints) *Pulls {
	cache := cmp.Or(c.EndpointCache, endpointcache.New(c.Store))
	return &Pulls{
		queue: c.Store.KeyQueue, endpoints: cache, tokens: newPullTokens(cache, endpoints.open), polls: newPolls(),
		kafka: c.Kafka, redis: c.Redis, waker: redis.NewWaker(c.Redis, c.Log), profiles: c.Profiles, shaper: shaping.New(c.Versions), log: c.Log,
		responses: semaphore.NewWeighted(maxPullResponses), used: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
}

// Run wakes the polls that wait, until ctx ends, and then ends them. It uses neither Redis nor SQL before the first poll.
func (p *Pulls) Run(ctx context.Context) error {
	context.AfterFunc(ctx, func() { close(p.stopped) })
	var listening sync.WaitGroup
	defer listening.Wait()
	listening.Go(func() {
		if background.Await(ctx, p.used) {
			p.listen(ctx)
		}
	})
	warning := rate.Sometimes{Interval: time.Minute}
	background.Every(ctx, pullCheckInterval, func(ctx context.Context) {
		if err := p.check(ctx); err != nil && ctx.Err() == nil {
			warning.Do(func() { p.log.Warn("cannot check the queues of pull endpoints; trying again", "error", err) })
		}
	})
	return nil
}

func (p *Pulls) listen(ctx context.Context) {
	warning := rate.Sometimes{Interval: 10 * time.Minute}
	for {
		err := p.redis.ListenForWakes(ctx, p.polls.wake)
		if !background.Sleep(ctx, pullCheckInterval) {
			return
		}
		warning.Do(func() {
			p.log.Warn("cannot listen to Redis; pull endpoints get their events up to a second late", "error", err)
		})
	}
}

// check serves all polls together. It runs while Redis is up too, because a sender may be unable to publish.
func (p *Pulls) check(ctx context.Context) error {
	now := time.Now()
	p.tokens.forgetUnused(now)
	if !p.polls.forgetIdle(now) {
		return nil
	}
	if err := p.tokens.refresh(ctx, now); err != nil {
		return err
	}
	active := p.polls.noteChanges(p.endpoints.Endpoint)
	return p.query(ctx, "", func(ctx context.Context) error {
		due, err := p.queue.WithDueKeys(ctx, active, now)
		p.polls.wake(due)
		return err
	})
}

// query runs work on the tenant's share of the connections. Once begun it goes on if the caller leaves, so its outcome is known.
func (p *Pulls) query(ctx context.Context, tenant string, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(storage.WithWorkload(ctx, storage.Pulls, tenant), pullTimeout)
	defer cancel()
	release, err := p.queries.Acquire(ctx, storage.CallerOf(ctx), pullQueriesPerTenant)
	if err != nil {
		return err
	}
	defer release()
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), pullTimeout)
	defer cancel()
	return work(ctx)
}

// announce wakes a poll of the endpoint on each replica.
func (p *Pulls) announce(endpointID string) {
	p.polls.wake([]string{endpointID})
	p.waker.Wake([]string{endpointID})
}
