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

// EnableAndRecover enables an endpoint that is disabled as e has it, and recovers what its outage cost it and
// all that it missed from since on. It returns false if someone has changed the switch meanwhile.
func (c *Recoveries) EnableAndRecover(ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int) (bool, error) {
	outage, err := c.OutageStart(ctx, e)
	if err != nil {
		return false, err
	}
	enabled, err := c.endpoints.store.EnableAndRecover(ctx, e, earliest(since, outage), cmp.Or(rate, defaultRate), auditEntry(ctx, "endpoint.revive", e.Tenant, e.ID))
	if errors.Is(err, storage.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.endpoints.saveStatusInRedis(ctx, enabled)
	return true, nil
}

// OutageStart is the creation of the oldest delivery that the outage can have cost. It goes by the
// log, not by the clock, because deliveries may have lagged for hours.
func (c *Recoveries) OutageStart(ctx context.Context, e *endpoint.Endpoint) (time.Time, error) {
	job, err := c.store.Latest(ctx, e.ID)
	if errors.Is(err, storage.ErrNotFound) {
		job = &controldb.Recovery{}
	} else if err != nil {
		return time.Time{}, err
	}
	delivered, deliveredErr := c.lastDelivered(ctx, e)
	skipped, skippedErr := c.oldestSkipped(ctx, e, job)
	if err := cmp.Or(deliveredErr, skippedErr); err != nil {
		return time.Time{}, err
	}
	rules := c.profiles.Resolve(e.Profile)
	// An older delivery may still have been between retries.
	start := earliest(delivered, cmp.Or(skipped, delivered)).Add(-rules.Timeout)
	for _, delay := range rules.RetryDelays {
		start = start.Add(-delay - rules.Timeout)
	}

	switch {
	case job.Status != controldb.JobRunning && job.FinishedAt.Before(start):
		return start, nil
	case job.Status == controldb.JobRunning, job.Status == controldb.JobStopped:
		// The outage has cut it short.
		return earliest(start, job.Since), nil
	}
	// Its replays bear the time of its start, however late they were made.
	return earliest(start, job.CreatedAt()), nil
}

// lastDelivered is the creation of the newest delivery that the endpoint took, or else its own.
// It leaves out what is dated after the failures began: a producer's clock may be fast.
func (c *Recoveries) lastDelivered(ctx context.Context, e *endpoint.Endpoint) (time.Time, error) {
	state := c.endpoints.readHealth(ctx, e.ID)[0].With(e.Switch)
	newest, err := deliverylog.NewestTime(ctx, c.deliveryLog, deliverylog.Filter{
		Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Delivered},
		NotReplayed: true, Until: cmp.Or(state.FailingSince, state.DisabledAt),
	})
	createdAt, _ := ids.Endpoint.Time(e.ID)
	return cmp.Or(newest, createdAt), err
}

// oldestSkipped is the creation of the oldest delivery that was not sent because the endpoint
// was off, or zero. Partitions lag unevenly, so it can be older than one that was delivered.
func (c *Recoveries) oldestSkipped(ctx context.Context, e *endpoint.Endpoint, latest *controldb.Recovery) (time.Time, error) {
	// What is older than a person's Enable, that person has chosen to leave.
	since := time.UnixMilli(e.Switch.Epoch)
	if latest.Automatic && latest.Status != controldb.JobCancelled && latest.CreatedAt().After(since) {
		since = latest.Since
	}
	skipped := (&controldb.Recovery{Tenant: e.Tenant, EndpointID: e.ID, Since: since}).Missed()
	skipped.OnlyEndpointDisabled = true
	return deliverylog.OldestTime(ctx, c.deliveryLog, skipped)
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
