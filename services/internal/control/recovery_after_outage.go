package control

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EnableAndRecover enables a disabled endpoint, and starts a recovery from since or from the start of its outage, whichever is earlier. It
// returns false if the endpoint's DisabledState has changed since e was read.
func (r *Recoveries) EnableAndRecover(ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int) (bool, error) {
	outage, err := r.OutageStart(ctx, e)
	if err != nil {
		return false, err
	}
	entry := auditEntry(ctx, "endpoint.revive", e.Tenant, e.ID)
	enabled, err := r.endpoints.store.EnableAndRecover(ctx, e, earliest(since, outage), cmp.Or(rate, defaultRate), entry)
	if errors.Is(err, storage.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	r.endpoints.saveStatusInRedis(ctx, enabled)
	return true, nil
}

// OutageStart is the creation time of the oldest delivery that the endpoint's outage can have affected. It is computed from the log and
// not from the clock, because deliveries may have lagged for hours.
func (r *Recoveries) OutageStart(ctx context.Context, e *endpoint.Endpoint) (time.Time, error) {
	job, err := r.store.Latest(ctx, e.ID)
	if errors.Is(err, storage.ErrNotFound) {
		job = &controldb.Recovery{}
	} else if err != nil {
		return time.Time{}, err
	}
	delivered, deliveredErr := r.lastDelivered(ctx, e)
	skipped, skippedErr := r.oldestSkipped(ctx, e, job)
	if err := cmp.Or(deliveredErr, skippedErr); err != nil {
		return time.Time{}, err
	}
	rules := e.ProfileIn(r.profiles)
	// An older delivery may still have been between retries.
	start := earliest(delivered, cmp.Or(skipped, delivered)).Add(-rules.Timeout)
	for _, delay := range rules.RetryDelays {
		start = start.Add(-delay - rules.Timeout)
	}

	switch {
	case job.Status != controldb.JobRunning && job.FinishedAt.Before(start):
		return start, nil
	case job.Status == controldb.JobRunning, job.Status == controldb.JobStopped:
		// The outage interrupted the latest recovery, so cover its range again.
		return earliest(start, job.Since), nil
	}
	// The latest recovery's replays are dated at its start, however late they were sent.
	return earliest(start, job.CreatedAt()), nil
}

// lastDelivered is the creation time of the newest successful delivery, or of the endpoint if there is none. It ignores deliveries dated
// after the failures began, because a producer's clock may be fast.
func (r *Recoveries) lastDelivered(ctx context.Context, e *endpoint.Endpoint) (time.Time, error) {
	state := r.endpoints.readHealth(ctx, e.ID)[0].With(e.DisabledState)
	newest, err := deliverylog.NewestTime(ctx, r.deliveryLog, deliverylog.Filter{
		Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Delivered},
		NotReplayed: true, Until: cmp.Or(state.FailingSince, state.DisabledAt),
	})
	createdAt, _ := ids.Endpoint.Time(e.ID)
	return cmp.Or(newest, createdAt), err
}

// oldestSkipped is the creation time of the oldest delivery that was not sent because the endpoint was disabled, or zero. Partitions lag
// unevenly, so it can be older than one that was delivered.
func (r *Recoveries) oldestSkipped(ctx context.Context, e *endpoint.Endpoint, latest *controldb.Recovery) (time.Time, error) {
	// Whoever last enabled the endpoint by hand chose not to recover what is older.
	since := time.UnixMilli(e.DisabledState.Epoch)
	if latest.Automatic && latest.Status != controldb.JobCancelled && latest.CreatedAt().After(since) {
		since = latest.Since
	}
	skipped := (&controldb.Recovery{Tenant: e.Tenant, EndpointID: e.ID, Since: since}).Missed()
	skipped.OnlyEndpointDisabled = true
	return deliverylog.OldestTime(ctx, r.deliveryLog, skipped)
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
