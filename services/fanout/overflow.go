package fanout

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	// reviewInterval is how long an empty overflow goes unnoticed, and how long events are held.
	reviewInterval = 100 * time.Millisecond
	// holdPause is the wait after a hold that did not end the diversion.
	holdPause = time.Second
	// reportAfter is how long a diversion lasts before the log names its tenant.
	reportAfter = 10 * time.Second
)

var (
	eventsOverflowed = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_overflowed_events_total",
		Help: "Events that were moved to the overflow topic, because their tenant was over its budget.",
	})
	tenantsOverflowing = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_overflowing_tenants",
		Help: "Tenants whose new events this process moves to the overflow topic.",
	})
)

// overflowingTenants are the tenants that have events in the overflow topic.
type overflowingTenants struct {
	byTenant map[string]*overflowingTenant
	loads    partitionLoads
	// begun wakes the loop that follows them.
	begun chan struct{}
}

// overflowingTenant sends a tenant's events after its earlier ones, until all of those are expanded.
//
// A tenant that keeps publishing would never see that moment. So once overflow has nearly
// caught up, the tenant's new events are held in memory until the next review.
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
	tenantsOverflowing.Inc()
	signal(f.overflowing.begun)
	return o
}

func (f *fanout) moveToOverflow(e acceptedEvent, o *overflowingTenant, out *output) {
	if f.Catalog.Erased(e.GetTenant(), e.deriveID(ids.Ref, "")) {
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

// watchOverflow ends each diversion once its events are expanded, by whichever process. It rests while there is none.
func (f *fanout) watchOverflow(ctx context.Context) {
	for awaitSignal(ctx, f.overflowing.begun) && sleep(ctx, reviewInterval) {
		// Without an answer nothing counts as finished, and what is held is diverted.
		progress := readProgress(ctx, f.Kafka, topics.Fanout, f.Kafka.Prefix.Overflow())
		f.reviewOverflow(ctx, progress)
	}
}

func (f *fanout) reviewOverflow(ctx context.Context, progress map[int32]consumer.Progress) {
	f.routeMu.Lock()
	defer f.routeMu.Unlock()
	var released []heldEvent
	for tenant, o := range f.overflowing.byTenant {
		released, o.held = append(released, o.held...), nil
		if ended := o.review(progress[o.partition]); ended {
			delete(f.overflowing.byTenant, tenant)
			tenantsOverflowing.Dec()
		} else if !o.reported && time.Since(o.begunAt) > reportAfter {
			o.reported = true
			f.Log.Info("a tenant publishes faster than its deliveries are sent; its events wait in the overflow topic", "tenant", tenant, "partition", o.partition)
		}
	}
	if len(f.overflowing.byTenant) > 0 {
		signal(f.overflowing.begun)
	}
	out := f.newOutput(ctx)
	for _, held := range released {
		f.route(held.task, held.event, out)
	}
	f.running.Go(func() { out.flush() })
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
