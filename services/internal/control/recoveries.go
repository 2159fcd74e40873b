package control

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Recoveries starts and cancels the jobs that replay what an endpoint missed. Package recovery runs them.
type Recoveries struct {
	store       *controldb.Recoveries
	deliveryLog deliverylog.Reader
	kafka       *kafka.Writer
	endpoints   *Endpoints
	profiles    *profile.Set
	audit       *Audit
	maxReadTime time.Duration
}

const (
	noRecovery  = NotFoundError("recovery")
	defaultRate = 100
	maxRate     = 10_000
	// ErrRecoveryRunning says that the endpoint can have no further job.
	ErrRecoveryRunning = ConflictError("a recovery of this endpoint is running; wait for it, or cancel it")
)

// RecoveryRequest asks for the replay of what an endpoint missed. Only Since is required.
type RecoveryRequest struct {
	Since, Until time.Time
	Rate         int
	DryRun       bool
}

// Start starts a job, or for a dry run returns one that has only counted.
func (r *Recoveries) Start(ctx context.Context, tenant, endpointID string, request RecoveryRequest) (*controldb.Recovery, error) {
	e, err := r.endpoints.Get(ctx, tenant, endpointID)
	if err != nil {
		return nil, err
	}
	job, err := newRecovery(e, request)
	if err != nil {
		return nil, err
	}
	if job.DryRun {
		if err := r.waitForLog(ctx); err != nil {
			return nil, err
		}
		job.Status, job.FinishedAt = controldb.JobCompleted, time.Now().UTC().Truncate(time.Millisecond)
	} else if e.Health.Disabled() {
		return nil, errDisabled
	}
	if err := r.setUntil(ctx, job, request.Until); err != nil {
		return nil, err
	}
	if job.Total, err = r.initialTotal(ctx, job); err != nil {
		return nil, err
	}
	if err = r.store.Create(ctx, job); errors.Is(err, controldb.ErrRecoveryRunning) {
		return nil, ErrRecoveryRunning
	}
	if err == nil && !job.DryRun {
		r.audit.record(ctx, "endpoint.recover", tenant, endpointID)
	}
	return job, err
}

// initialTotal counts the deliveries that a new job would replay. A dry run exists only for this count, so it has no time limit. A real
// job counts again, so it starts with 0 if the count exceeds the read timeout.
func (r *Recoveries) initialTotal(ctx context.Context, job *controldb.Recovery) (int64, error) {
	if job.DryRun {
		return r.deliveryLog.Count(storage.WithWorkload(ctx, storage.Jobs, job.Tenant), job.Missed(), math.MaxInt64)
	}
	ctx, cancel := beginRead(ctx, job.Tenant, r.maxReadTime)
	defer cancel()
	total, err := r.deliveryLog.Count(ctx, job.Missed(), math.MaxInt64)
	if _, timedOut := ReadTimeout(ctx); timedOut {
		return total, nil
	}
	return total, err
}

func newRecovery(e *Endpoint, request RecoveryRequest) (*controldb.Recovery, error) {
	// Rounded up, so that a delivery of this very millisecond is inside.
	now := time.Now().UTC().Truncate(time.Millisecond).Add(time.Millisecond)
	job := &controldb.Recovery{
		ID: ids.Recovery.New(now), Tenant: e.Tenant, EndpointID: e.ID, Status: controldb.JobRunning,
		Since: request.Since.UTC(), Until: now, Rate: cmp.Or(request.Rate, defaultRate), DryRun: request.DryRun,
	}
	if job.Rate < 1 || job.Rate > maxRate {
		return nil, invalidf("rate", "must be from 1 to %d replays a second", maxRate)
	}
	return job, nil
}

// setUntil ends a job's range at its start, or after the last missed delivery that is dated later, but never after the time asked for.
func (r *Recoveries) setUntil(ctx context.Context, job *controldb.Recovery, asked time.Time) error {
	if err := job.ExtendUntil(ctx, r.deliveryLog); err != nil {
		return err
	}
	if !asked.IsZero() {
		job.Until = earliest(job.Until, asked.UTC())
	}
	if !job.Since.Before(job.Until) {
		return invalidf("since", "must be in the past, and before until")
	}
	return nil
}

func (r *Recoveries) waitForLog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	if r.kafka.AwaitLog(ctx, nil) != nil {
		return errLogBehind
	}
	return nil
}

func (r *Recoveries) Get(ctx context.Context, tenant, id string) (*controldb.Recovery, error) {
	if err := checkID(ctx, tenant, ids.Recovery, id, noRecovery); err != nil {
		return nil, err
	}
	job, err := r.store.Get(ctx, tenant, id)
	return job, orNotFound(err, noRecovery)
}

// Cancel stops a job. What it has replayed stays replayed.
func (r *Recoveries) Cancel(ctx context.Context, tenant, id string) (*controldb.Recovery, error) {
	job, err := r.Get(ctx, tenant, id)
	if err != nil || job.Status != controldb.JobRunning {
		return job, err
	}
	if err := r.store.Cancel(ctx, tenant, id, time.Now()); err != nil {
		return nil, err
	}
	r.audit.record(ctx, "endpoint.cancel_recovery", tenant, job.EndpointID)
	return r.Get(ctx, tenant, id)
}
