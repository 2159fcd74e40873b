package fanout

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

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

var (
	eventsOverflowed = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_overflowed_events_total",
		Help: "Events that were moved to the overflow topic, because they were over a budget or were broadcasts.",
	})
	tenantsOverflowing = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_overflowing_tenants",
		Help: "Tenants whose new events this process moves to the overflow topic.",
	})
)

// overflowingTenants are the tenants that have events in the overflow topic. Long lists count as one tenant, and so do broadcasts.
type overflowingTenants struct {
	byTenant map[string]*overflowingTenant
	loads    partitionLoads
	// begun wakes watchOverflow.
	begun chan struct{}
}

// overflowingTenant is a tenant with events in the overflow topic. To keep their order, its new events go there too, until all
// are expanded.
//
// That would never happen for a tenant that keeps publishing. So once overflow has nearly caught up, the tenant's new events
// are held in memory until the next review.
type overflowingTenant struct {
	partition int32
	// unwritten counts the events on their way to the partition, and last is the offset of the latest there.
	unwritten, last atomic.Int64
	// lastReviewed is what last was at the previous review.
	lastReviewed int64

	holding   bool
	held      []heldEvent
	mayHoldAt time.Time

	begunAt  time.Time
	reported bool
}

type heldEvent struct {
	task  *consumer.Task
	event acceptedEvent
}

func (f *fanout) startOverflow(ctx context.Context, tenant string) *overflowingTenant {
	o := &overflowingTenant{partition: f.choosePartition(ctx, tenant), lastReviewed: -1, begunAt: time.Now()}
	o.last.Store(-1)
	f.overflowing.byTenant[tenant] = o
	if isTenant(tenant) {
		tenantsOverflowing.Inc()
	}
	background.Signal(f.overflowing.begun)
	return o
}

func (f *fanout) moveToOverflow(e acceptedEvent, o *overflowingTenant, out *output) {
	if f.EndpointCache.Erased(e.GetTenant(), e.deriveRef()) {
		return
	}
	record, err := f.overflowRecord(e)
	if err != nil {
		f.reject(e, err, out)
		return
	}
	eventsOverflowed.Inc()
	record.Partition = o.partition
	o.unwritten.Add(1)
	out.records.AddThen(record, func(written *kgo.Record) {
		o.last.Store(max(o.last.Load(), written.Offset))
		o.unwritten.Add(-1)
	})
}

// watchOverflow returns each tenant to the direct path once its overflow is expanded, by any replica. It sleeps while no tenant
// overflows.
func (f *fanout) watchOverflow(ctx context.Context) {
	for background.Await(ctx, f.overflowing.begun) && background.Sleep(ctx, reviewInterval) {
		// If Kafka does not respond, nothing counts as finished, and the held events go to overflow.
		progress := readProgress(ctx, f.Kafka, topics.Fanout, f.Kafka.Prefix.Overflow())
		f.reviewOverflow(ctx, progress)
	}
}

// reviewOverflow reviews each overflowing tenant, and routes the events that were held.
func (f *fanout) reviewOverflow(ctx context.Context, progress map[int32]consumer.Progress) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	var released []heldEvent
	for tenant, o := range f.overflowing.byTenant {
		released, o.held = append(released, o.held...), nil
		if ended := o.review(progress[o.partition]); ended {
			delete(f.overflowing.byTenant, tenant)
			if isTenant(tenant) {
				tenantsOverflowing.Dec()
			}
		} else if isTenant(tenant) && !o.reported && time.Since(o.begunAt) > reportAfter {
			o.reported = true
			f.Log.Info("a tenant publishes faster than its deliveries are sent; its events wait in the overflow topic", "tenant", tenant, "partition", o.partition)
		}
	}
	if len(f.overflowing.byTenant) > 0 {
		background.Signal(f.overflowing.begun)
	}
	out := f.newOutput(ctx)
	for _, held := range released {
		f.route(held.task, held.event, out)
	}
	out.flushLater(&f.running)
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
