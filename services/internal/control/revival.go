package control

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/store"
)

// Revive enables an endpoint that is disabled as e has it, and recovers what its outage cost it and
// all that it missed from since on. It returns false if someone has changed the switch meanwhile.
func (c *Control) Revive(ctx context.Context, e *endpoint.Endpoint, since time.Time, rate int) (bool, error) {
	outage, err := c.OutageStart(ctx, e)
	if err != nil {
		return false, err
	}
	revived, err := c.Store.Revive(ctx, e, earliest(since, outage), cmp.Or(rate, defaultRate), act(ctx, "endpoint.revive", e.Tenant, e.ID))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.announceSwitch(ctx, revived)
	return true, nil
}

// OutageStart is the creation of the oldest delivery that the outage can have cost. It goes by the last
// one that was delivered, not by the clock, because deliveries may have lagged for hours.
func (c *Control) OutageStart(ctx context.Context, e *endpoint.Endpoint) (time.Time, error) {
	start, _ := ids.Endpoint.Time(e.ID)
	last, err := c.Store.LastDelivered(ctx, e)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return start, err
	}
	if createdAt, ok := ids.Delivery.Time(last); ok {
		start = createdAt
	}
	// Partitions lag unevenly, so what was skipped since the last Enable can be older still.
	skipped, err := c.Store.OldestDeliveries(ctx, store.DeliveryFilter{
		Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Skipped},
		NotReplayed: true, NoFilterErrors: true, Since: time.UnixMilli(e.Switch.Epoch),
	}, "", 1)
	if err != nil {
		return start, err
	}
	for _, id := range skipped {
		createdAt, _ := ids.Delivery.Time(id)
		start = earliest(start, createdAt)
	}
	rules := c.Profiles.Resolve(e.Profile)
	// An older delivery may still have been between retries.
	start = start.Add(-rules.Timeout)
	for _, delay := range rules.RetryDelays {
		start = start.Add(-delay - rules.Timeout)
	}

	job, err := c.Store.LatestRecovery(ctx, e.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return start, nil
	case err != nil || job.Status != store.JobRunning && job.FinishedAt.Before(start):
		return start, err
	case job.Status == store.JobRunning, job.Status == store.JobStopped:
		// The outage has cut it short.
		return earliest(start, job.Since), nil
	}
	// Its replays bear the time of its start, however late they were made.
	return earliest(start, job.CreatedAt()), nil
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
