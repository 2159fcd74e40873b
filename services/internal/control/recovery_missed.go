package control

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// MissedLimit is where Missed stops counting. Each event costs several index lookups, and an open page counts again and again.
const MissedLimit = 1000

// Missed is what a recovery of an endpoint would replay.
type Missed struct {
	// Count is at most MissedLimit.
	Count int64
	// Uncounted is set in place of Count if counting took half of the time for a read, as it may after a producer has sent a great many
	// events again.
	Uncounted bool
	// Since is when the oldest was created. With Uncounted, it may be earlier.
	Since time.Time
	// Latest is the endpoint's newest job, if it has had one.
	Latest *controldb.Recovery
}

// CountsQuickly reports whether a page can wait for Missed.
func (r *Recoveries) CountsQuickly(ctx context.Context, e *Endpoint) (bool, error) {
	return r.deliveryLog.CountsQuickly(ctx, e.Tenant, e.ID)
}

// Missed summarises what an endpoint has missed, over the whole log.
func (r *Recoveries) Missed(ctx context.Context, e *Endpoint) (missed Missed, err error) {
	if missed.Latest, err = r.store.Latest(ctx, e.ID); err != nil && !errors.Is(err, storage.ErrNotFound) {
		return missed, err
	}
	counting, cancel := beginRead(ctx, e.Tenant, r.maxReadTime/2)
	defer cancel()
	filter := (&controldb.Recovery{Tenant: e.Tenant, EndpointID: e.ID}).Missed()
	counted, err := r.deliveryLog.CountFromOldest(counting, filter, MissedLimit)
	missed.Count, missed.Since = counted.Count, counted.Oldest
	if _, timedOut := ReadTimeout(counting); err != nil && timedOut {
		missed.Since, err = deliverylog.OldestTime(ctx, r.deliveryLog, deliverylog.Filter{
			Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Failed, delivery.Skipped}, NotReplayed: true,
		})
		missed.Uncounted = !missed.Since.IsZero()
	}
	return missed, err
}
