package web

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// recoveryResultTTL is how long a finished recovery stays on its endpoint's page. It stays longer while its replays wait.
const recoveryResultTTL = 10 * time.Minute

// RecoverySteps is the part of an endpoint's page about the events that have not arrived.
type RecoverySteps struct {
	Missed control.Missed
	// AwaitingRetry counts the deliveries whose retry is not due. Their latest attempts began before AsOf.
	AwaitingRetry int64
	AsOf          time.Time
	// Job is the recovery that is running or has just ended. Outcome is nil if its replays could not be counted in time.
	Job     *controldb.Recovery
	Outcome *control.RecoveryOutcome
}

func (s RecoverySteps) Running() bool { return s.Job != nil && s.Job.Status == controldb.JobRunning }

// CountIsCapped reports whether there may be more than Missed.Count.
func (s RecoverySteps) CountIsCapped() bool { return s.Missed.Count >= control.MissedLimit }

func (s RecoverySteps) RetryCountIsCapped() bool { return s.AwaitingRetry >= control.CountLimit }

// RetriedAtOnce is how many of the waiting deliveries one click sends.
func (s RecoverySteps) RetriedAtOnce() int64 { return min(s.AwaitingRetry, control.MaxRetriedAtOnce) }

// JobBadge gives the job's box its tone and title. The tone is good only if nothing is left to replay or to retry.
func (s RecoverySteps) JobBadge() Badge {
	switch {
	case s.Running():
		return Idle("Replaying missed events")
	case s.Job.Status == controldb.JobCancelled:
		return Warn("Replay cancelled")
	case s.Job.Status == controldb.JobStopped:
		return Warn("Replay stopped, because the endpoint was disabled")
	case s.Job.Replayed == 0:
		return Idle("There was nothing to replay")
	case s.Outcome == nil:
		return Idle("All replays are queued or sent")
	case s.Outcome.Waiting > 0:
		return Warn("Some replays still wait")
	case s.Outcome.Failed > 0:
		return Bad("Replay finished with failures")
	case s.AwaitingRetry > 0 || s.Missed.Count > 0:
		return Warn("Replay finished, but other events have not arrived")
	}
	return Good("Replay finished, and every replay has arrived")
}

// recoverySteps reads the log again if retries ended meanwhile. The page would show them both as waiting and as ended.
func (v Viewer) recoverySteps(ctx context.Context, e *control.Endpoint) (RecoverySteps, error) {
	s, err := v.readRecoverySteps(ctx, e)
	if err != nil || s.AwaitingRetry == 0 || s.Missed.Uncounted || s.Job != nil && s.Outcome == nil {
		return s, err
	}
	if left, err := v.Control.Recoveries.AwaitingRetry(ctx, e.Tenant, e.ID); err != nil || left >= s.AwaitingRetry {
		return s, err
	}
	return v.readRecoverySteps(ctx, e)
}

func (v Viewer) readRecoverySteps(ctx context.Context, e *control.Endpoint) (s RecoverySteps, err error) {
	recoveries := v.Control.Recoveries
	if s.AwaitingRetry, err = recoveries.AwaitingRetry(ctx, e.Tenant, e.ID); err != nil {
		return s, err
	}
	s.AsOf = time.Now()
	if s.Missed, err = recoveries.Missed(ctx, e); err != nil || s.Missed.Latest == nil {
		return s, err
	}
	job := s.Missed.Latest
	if !job.FinishedAt.IsZero() && time.Since(job.FinishedAt) >= recoveryResultTTL {
		if open, err := recoveries.HasPendingReplays(ctx, job); err != nil || !open {
			return s, err
		}
	}
	// The page has no time for a second count that is too slow.
	if s.Job = job; !s.Missed.Uncounted {
		s.Outcome, err = recoveries.Outcome(ctx, job)
	}
	return s, err
}
