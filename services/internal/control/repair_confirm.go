package control

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// DryRunLifetime is how long after its end a dry run can be confirmed. Later, its count says too little.
const DryRunLifetime = 15 * time.Minute

// Confirm starts the repair that a dry run has counted, with the same filters and the same end time. However often it is called,
// it starts one repair, and returns that.
func (r *Repairs) Confirm(ctx context.Context, dryRunID string) (*controldb.Repair, error) {
	dryRun, err := r.Get(ctx, dryRunID)
	if err != nil {
		return nil, err
	}
	if job, err := r.Confirmation(ctx, dryRun); job != nil || err != nil {
		return job, err
	}
	if err := CheckConfirmable(dryRun); err != nil {
		return nil, err
	}
	request := dryRun.RepairRequest
	request.DryRun = false
	// A browser drops the first request of a double click, which must still be audited.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	job := newRepair(ctx, request, nextMillisecond())
	job.DryRunID = dryRunID
	if err := r.store.Create(ctx, job); err != nil {
		return nil, err
	}
	first, err := r.store.Confirmation(ctx, dryRunID)
	if err == nil && first.ID == job.ID {
		r.recordStart(ctx, job)
	}
	return first, err
}

// Confirmation returns the repair that has confirmed a dry run, or nil.
func (r *Repairs) Confirmation(ctx context.Context, dryRun *controldb.Repair) (*controldb.Repair, error) {
	job, err := r.store.Confirmation(ctx, dryRun.ID)
	if errors.Is(err, storage.ErrNotFound) {
		return nil, nil
	}
	return job, err
}

// CheckConfirmable says why a job cannot be confirmed now.
func CheckConfirmable(job *controldb.Repair) error {
	switch {
	case !job.DryRun:
		return ConflictError("this repair is not a dry run")
	case job.Status == controldb.JobRunning:
		return ConflictError("the dry run is still counting; confirm it when it has ended")
	case job.Status != controldb.JobCompleted:
		return ConflictError("the dry run was stopped; start another")
	case time.Since(job.FinishedAt) > DryRunLifetime:
		return ConflictError("the dry run is more than 15 minutes old; start another")
	}
	return nil
}
