package fanout

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// reviewInterval is how often overflowing tenants are reviewed, and so how long their events are held.
	reviewInterval = 100 * time.Millisecond
	// holdPause is the wait before the next hold, after one that did not empty the tenant's overflow.
	holdPause = time.Second
	// reportAfter is how long a tenant overflows before that is logged.
	reportAfter = 10 * time.Second
)

// watchOverflow returns each tenant to the direct path once its overflow is expanded, by any replica. It sleeps while no tenant
// overflows.
func (f *fanout) watchOverflow(ctx context.Context) {
	for background.Await(ctx, f.overflowing.begun) && background.Sleep(ctx, reviewInterval) {
		// If Kafka does not respond, nothing counts as finished, and the held events go to overflow.
		progress := readProgress(ctx, f.Kafka, topics.Fanout, f.Kafka.Prefix.Overflow())
		f.reviewOverflow(progress)
	}
}

// reviewOverflow reviews each overflowing tenant, and routes the events that were held.
func (f *fanout) reviewOverflow(progress map[int32]consumer.Progress) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	f.dropRevoked()
	var released []heldEvent
	for key, o := range f.overflowing.byKey {
		if len(o.after) > 0 {
			continue
		}
		released, o.held = append(released, o.held...), nil
		if ended := o.review(progress[o.partition]); ended {
			f.endOverflow(key)
		} else if isTenant(key.budgetKey) && !o.reported && time.Since(o.begunAt) > reportAfter {
			o.reported = true
			f.Log.Info("a tenant publishes faster than its deliveries are sent; its events wait in the overflow topic", "tenant", key.budgetKey, "partition", o.partition)
		}
	}
	if f.reviewGroups(progress) || len(f.overflowing.byKey) > 0 {
		background.Signal(f.overflowing.begun)
	}
	f.routeHeld(released)
}

func (f *fanout) routeHeld(released []heldEvent) {
	outputs := map[context.Context]*output{}
	for _, held := range released {
		if outputs[held.ctx] == nil {
			outputs[held.ctx] = f.newOutput(held.ctx)
		}
		f.route(held.task, held.event, outputs[held.ctx])
	}
	for _, out := range outputs {
		out.flushLater(&f.running)
	}
}

// review starts and ends holds, and reports whether all of the tenant's events are expanded.
func (o *overflowingTenant) review(progress consumer.Progress) (ended bool) {
	unwritten := o.unwritten.Load()
	last := o.last.Load()
	switch {
	case unwritten == 0 && progress.Finished(last):
		return true
	case o.holding:
		o.holding, o.mayHoldAt = false, time.Now().Add(holdPause)
	case o.lastReviewed >= 0 && progress.Finished(o.lastReviewed):
		o.holding = time.Now().After(o.mayHoldAt)
	}
	o.lastReviewed = last
	return false
}
