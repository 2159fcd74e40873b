package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// historyLookups is how many run at once. More would leave other queries no connection.
const historyLookups = 2

// history is whether an endpoint had delivered in an epoch, as the log said.
type history struct {
	known, delivering bool
	epoch             int64
}

// wasDelivering asks the log whether an endpoint has delivered since it was created or enabled. It is
// for one that fails before this sender has seen it succeed, so healthy traffic costs no query.
// Without an answer it says yes: holding a delivery back is safer than disabling its endpoint.
func (v *endpointView) wasDelivering(ctx context.Context, p policy) bool {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	e, epoch := p.endpoint, p.health.Epoch
	if h := v.historyOf(e.ID, epoch); h.known {
		return h.delivering
	}
	if v.storeDown.Load() || v.lookups.Acquire(ctx, 1) != nil {
		return true
	}
	defer v.lookups.Release(1)
	// Requests fail together, and the first has found out by now.
	if h := v.historyOf(e.ID, epoch); h.known {
		return h.delivering
	}
	// NotReplayed is for leaving out tests. Epochs follow the clock.
	filter := deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Delivered}, NotReplayed: true}
	if epoch > 0 {
		filter.Since = time.UnixMilli(epoch)
	}
	newest, err := deliverylog.NewestTime(ctx, v.DeliveryLog, filter)
	if err != nil {
		return true
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.histories[e.ID] = history{true, !newest.IsZero(), epoch}
	return !newest.IsZero()
}

func (v *endpointView) historyOf(endpointID string, epoch int64) history {
	v.mu.Lock()
	defer v.mu.Unlock()
	if h := v.histories[endpointID]; h.epoch == epoch {
		return h
	}
	return history{}
}

// forgetHistory follows a success, which the log's earlier answer knew nothing of.
func (v *endpointView) forgetHistory(endpointID string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.histories, endpointID)
}
