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
	eventsDiverted = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_overflowed_events_total",
		Help: "Events that were moved to the overflow topic, because their tenant was over its budget.",
	})
	tenantsDiverted = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_overflowing_tenants",
		Help: "Tenants whose new events this process moves to the overflow topic.",
	})
)

// diversions are the tenants that have events in the overflow topic.
type diversions struct {
	byTenant map[string]*diversion
	loads    partitionLoads
	// begun wakes the loop that follows them.
	begun chan struct{}
}

// diversion sends a tenant's events after its earlier ones, until all of those are expanded.
//
// A tenant that keeps publishing would never see that moment. So once overflow has nearly
// caught up, the tenant's new events are held in memory until the next review.
type diversion struct {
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

func (f *fanout) beginDiversion(ctx context.Context, tenant string) *diversion {
	d := &diversion{partition: f.choosePartition(ctx, tenant), lastReviewed: -1, begunAt: time.Now()}
	d.last.Store(-1)
	f.diversions.byTenant[tenant] = d
	tenantsDiverted.Inc()
	signal(f.diversions.begun)
	return d
}

func (f *fanout) divert(e acceptedEvent, d *diversion, out *output) {
	if f.Catalog.Erased(e.GetTenant(), e.deriveID(ids.Ref, "")) {
		return
	}
	record, err := f.overflowRecord(e)
	if err != nil {
		f.refuse(e, err, out)
		return
	}
	eventsDiverted.Inc()
	record.Partition = d.partition
	d.unwritten.Add(1)
	out.records.AddThen(record, func(written *kgo.Record) {
		d.last.Store(max(d.last.Load(), written.Offset))
		d.unwritten.Add(-1)
	})
}

// followDiversions ends each diversion once its events are expanded, by whichever process. It rests while there is none.
func (f *fanout) followDiversions(ctx context.Context) {
	for awaitSignal(ctx, f.diversions.begun) && sleep(ctx, reviewInterval) {
		// Without an answer nothing counts as finished, and what is held is diverted.
		progress := readProgress(ctx, f.Kafka, topics.Fanout, f.Kafka.Prefix.Overflow())
		f.reviewDiversions(ctx, progress)
	}
}

func (f *fanout) reviewDiversions(ctx context.Context, progress map[int32]consumer.Progress) {
	f.routing.Lock()
	defer f.routing.Unlock()
	var released []heldEvent
	for tenant, d := range f.diversions.byTenant {
		released, d.held = append(released, d.held...), nil
		if ended := d.review(progress[d.partition]); ended {
			delete(f.diversions.byTenant, tenant)
			tenantsDiverted.Dec()
		} else if !d.reported && time.Since(d.begunAt) > reportAfter {
			d.reported = true
			f.Log.Info("a tenant publishes faster than its deliveries are sent; its events wait in the overflow topic", "tenant", tenant, "partition", d.partition)
		}
	}
	if len(f.diversions.byTenant) > 0 {
		signal(f.diversions.begun)
	}
	out := f.newOutput(ctx)
	for _, held := range released {
		f.route(held.task, held.event, out)
	}
	f.running.Go(func() { out.flush() })
}

// review starts and ends holds, and reports whether all of the tenant's events are expanded.
func (d *diversion) review(progress consumer.Progress) (ended bool) {
	unwritten := d.unwritten.Load()
	last := d.last.Load()
	switch {
	case unwritten == 0 && progress.Finished(last):
		return true
	case d.holding:
		d.holding, d.mayHoldAt = false, time.Now().Add(holdPause)
	case d.lastReviewed >= 0 && progress.Finished(d.lastReviewed):
		d.holding = time.Now().After(d.mayHoldAt)
	}
	d.lastReviewed = last
	return false
}
