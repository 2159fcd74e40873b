package fanout

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

// route expands a new event, holds it, or moves it to overflow. The task has begun, and the caller holds f.routeMu.
func (f *fanout) route(task *consumer.Task, e acceptedEvent, out *output) {
	if f.EndpointCache.HasOrdered(e.GetTenant()) {
		f.routeOrdered(task, e, out)
		return
	}
	overflowing := f.overflowing.byKey[overflowKey{budgetKey: e.budgetKey()}]
	if overflowing != nil && overflowing.holding {
		overflowing.hold(task, e, out)
		return
	}
	out.addTask(task)
	if overflowing != nil {
		f.moveToOverflow(e, overflowing, out)
		return
	}
	if err := f.validate(&e); err != nil {
		f.reject(e, err, out)
		return
	}
	if len(e.GetTenants()) > 0 {
		f.routeList(task, e, out)
	} else if eventrule.IsBroadcast(e.Event) || !f.expandNow(e, out) {
		f.moveToOverflow(e, f.startOverflow(out.ctx, e.GetTenant()), out)
	}
}

// expandNow returns false if the event has to wait in overflow.
func (f *fanout) expandNow(e acceptedEvent, out *output) bool {
	x := f.newExpansion(e)
	return x == nil || f.expandWithinBudget(x, out)
}

// expandWithinBudget writes all of the event's deliveries. If that would exceed a budget, it writes none and returns false.
func (f *fanout) expandWithinBudget(x *expansion, out *output) bool {
	matches, filtered := f.filterWithinBudget(x)
	tenant, cost := x.GetTenant(), sendingCost(len(x.GetData()))
	total := cost * float64(len(matches))
	left := f.sendingBudget.balance(tenant) - total
	if !filtered || left < 0 {
		return false
	}
	f.sendingBudget.spend(tenant, total)

	x.span = f.Tracer.FanOut(x.source, x.Event)
	for _, to := range matches {
		switch record := f.newDelivery(x, to); {
		case record == nil:
		case left > sendingBurst/2:
			out.records.Add(record)
		default:
			f.addRefundable(record, tenant, cost, out)
		}
	}
	x.end(out)
	return true
}

// addRefundable adds a delivery whose cost is refunded once a sender takes it, so a busy tenant does not overflow while the
// senders keep up.
func (f *fanout) addRefundable(record *kgo.Record, tenant string, cost float64, out *output) {
	f.senderProgress.watch(out.records, record, queueWait, func() { f.sendingBudget.refund(tenant, cost) })
}

// filterWithinBudget runs the subscribers' filters. complete is false if the budget ran out before the last one.
func (f *fanout) filterWithinBudget(x *expansion) (matches []match, complete bool) {
	balance := f.filteringBudget.balance(x.GetTenant())
	for len(x.subscribers) > 0 && (x.subscribers[0].Filter == "" || float64(x.filtered.Steps()) < balance) {
		if to, wanted := x.filterNext(); wanted {
			matches = append(matches, to)
		}
	}
	f.filteringBudget.spend(x.GetTenant(), float64(x.filtered.Steps()))
	return matches, len(x.subscribers) == 0
}
