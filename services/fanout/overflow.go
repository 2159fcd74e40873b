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
	"github.com/hookferry/hookferry/services/internal/platform/background"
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
	budgetKey string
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
	return f.addOverflowing(overflowKey{budgetKey: tenant}, f.choosePartition(ctx, tenant, math.MaxInt))
}

func (f *fanout) addOverflowing(key overflowKey, partition int32) *overflowingTenant {
	o := &overflowingTenant{partition: partition, lastReviewed: -1, begunAt: time.Now()}
	o.last.Store(-1)
	f.overflowing.byKey[key] = o
	if f.overflowing.keys[key.budgetKey]++; f.overflowing.keys[key.budgetKey] == 1 && isTenant(key.budgetKey) {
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
	if f.overflowing.keys[key.budgetKey]--; f.overflowing.keys[key.budgetKey] > 0 {
		return
	}
	if delete(f.overflowing.keys, key.budgetKey); isTenant(key.budgetKey) {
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
