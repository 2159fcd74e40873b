package projector

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/maintenance"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// pruneInterval is long, because pruning checks every pair of endpoint and event type.
	pruneInterval = 6 * time.Hour
	// deletionWindow is how long after an endpoint's deletion the projector goes on failing its pending deliveries. The sender ends any that
	// are logged later, when they come due.
	deletionWindow = time.Minute
	// settleTime is after the end of any write that began before an erasure.
	settleTime = 2 * writeTimeout
)

// runMaintenance runs the maintenance tasks until ctx ends. Each has its own loop, because any of them may take long.
func (c Config) runMaintenance(ctx context.Context) {
	ctx = storage.WithWorkload(ctx, storage.Jobs, "")
	// A short retention is applied as promptly.
	often, rarely := min(c.Retention, time.Minute), min(c.Retention, pruneInterval)
	c.warnOfLongTypes()
	deletions, erasures, removals := newTrigger(), newTrigger(), newTrigger()
	var loops sync.WaitGroup
	loops.Go(func() { c.watchForWork(ctx, deletions, erasures, removals) })
	for _, task := range []maintenance.Task{
		{Name: "retention", What: "remove old log rows", Interval: often, Run: c.expire},
		{Name: "payload_retention", What: "remove old payloads", Interval: c.payloadInterval(), Run: c.expirePayloads},
		{Name: "topic_retention", What: "check how long the topics keep payloads", Interval: time.Hour, Run: c.limitTopics},
		{Name: "indexing", What: "index the log", Interval: often, Run: c.Store.Log.Optimize},
		{Name: "dead_letter_groups", What: "group dead letters by cause", Interval: often, Run: c.Store.DeadLetters.AssignGroups},
		{Name: "pruning", What: "remove what the log no longer refers to", Interval: rarely, Run: c.prune},
		{Name: "deletion", What: "end the deliveries of deleted endpoints", Interval: time.Second, Run: deletions.wrap(c.failPendingOfDeleted)},
		{Name: "erasure", What: "remove an erased tenant's rows", Interval: time.Second, Run: erasures.wrap(c.purgeErased)},
		{Name: "payload_removal", What: "finish the removal of payloads", Interval: time.Second, Run: removals.wrap(c.sweepRemovals)},
	} {
		loops.Go(func() { task.Repeat(ctx, c.Log) })
	}
	loops.Wait()
}

func (c Config) expire(ctx context.Context) error {
	return c.Store.Expire(ctx, time.Now(), c.Retention)
}

func (c Config) prune(ctx context.Context) error {
	return errors.Join(c.Store.Log.Prune(ctx), c.Store.PruneTombstones(ctx, time.Now()), c.expireRemovals(ctx))
}

func (c Config) failPendingOfDeleted(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return c.Store.FailPendingOfDeleted(ctx, time.Now().Add(-deletionWindow))
}

func (c Config) purgeErased(ctx context.Context) error {
	return c.Store.PurgeErased(ctx, time.Now(), settleTime)
}
