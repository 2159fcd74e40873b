package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// historyLookups is how many delivery log queries run at once. More would leave other queries no connection.
const historyLookups = 2

// history caches whether the delivery log showed a success for an endpoint. Each Enable starts a new epoch.
type history struct {
	known, delivering bool
	epoch             int64
}

// wasDelivering asks the delivery log whether an endpoint has had a success since it was created or enabled. It runs only if
// the endpoint fails before this sender has seen it succeed, so healthy traffic costs no query. If the query fails it returns
// true, because holding a delivery back is safer than disabling its endpoint.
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
	// Requests fail together, so another may have run the query while this one waited.
	if h := v.historyOf(e.ID, epoch); h.known {
		return h.delivering
	}
	// NotReplayed leaves out test events. An epoch is the time of the Enable, in milliseconds.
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

// forgetHistory drops the cached history, which a success has made stale.
func (v *endpointView) forgetHistory(endpointID string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.histories, endpointID)
}
