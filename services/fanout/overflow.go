package fanout

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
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
	byKey map[overflowKey]*overflowingTenant
	// keys counts each tenant's entries in byKey.
	keys    map[string]int
	ordered map[*consumer.Assignment]*orderedPartition
	loads   partitionLoads
	// begun wakes watchOverflow.
	begun chan struct{}
}

func newOverflowingTenants() overflowingTenants {
	return overflowingTenants{
		byKey: map[overflowKey]*overflowingTenant{}, keys: map[string]int{}, ordered: map[*consumer.Assignment]*orderedPartition{},
		begun: make(chan struct{}, 1),
	}
}

type overflowKey struct {
	payer string
	// owner is the events' source partition if the tenant has an ordered endpoint, and otherwise nil.
	owner *consumer.Assignment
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

	// group is set for a tenant with an ordered endpoint. Its events are also held until Kafka has the outputs in after.
	group *overflowGroup
	after []*output

	begunAt  time.Time
	reported bool
}

type heldEvent struct {
	task  *consumer.Task
	event acceptedEvent
	// ctx is that of the earlier events' writes. If those are given up, this one's must be too.
	ctx context.Context
}

func (o *overflowingTenant) hold(task *consumer.Task, e acceptedEvent, out *output) {
	o.held = append(o.held, heldEvent{task, e, out.ctx})
}

func (f *fanout) startOverflow(ctx context.Context, tenant string) *overflowingTenant {
	return f.addOverflowing(overflowKey{payer: tenant}, f.choosePartition(ctx, tenant, math.MaxInt))
}

func (f *fanout) addOverflowing(key overflowKey, partition int32) *overflowingTenant {
	o := &overflowingTenant{partition: partition, lastReviewed: -1, begunAt: time.Now()}
	o.last.Store(-1)
	f.overflowing.byKey[key] = o
	if f.overflowing.keys[key.payer]++; f.overflowing.keys[key.payer] == 1 && isTenant(key.payer) {
		tenantsOverflowing.Inc()
	}
	background.Signal(f.overflowing.begun)
	return o
}

func (f *fanout) endOverflow(key overflowKey) {
	if group := f.overflowing.byKey[key].group; group != nil {
		group.tenants--
	}
	delete(f.overflowing.byKey, key)
	if f.overflowing.keys[key.payer]--; f.overflowing.keys[key.payer] > 0 {
		return
	}
	if delete(f.overflowing.keys, key.payer); isTenant(key.payer) {
		tenantsOverflowing.Dec()
	}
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
	for _, part := range withAudiences(record, e.copiedTo) {
		o.write(part, out)
	}
}

func (o *overflowingTenant) write(record *kgo.Record, out *output) {
	if record.Partition = o.partition; o.group != nil {
		kafka.InOrder(record)
	}
	o.unwritten.Add(1)
	out.records.AddThen(record, func(written *kgo.Record) {
		o.last.Store(max(o.last.Load(), written.Offset))
		if o.group != nil {
			o.group.last.Store(written.Offset)
		}
		o.unwritten.Add(-1)
	})
}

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
		} else if isTenant(key.payer) && !o.reported && time.Since(o.begunAt) > reportAfter {
			o.reported = true
			f.Log.Info("a tenant publishes faster than its deliveries are sent; its events wait in the overflow topic", "tenant", key.payer, "partition", o.partition)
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
