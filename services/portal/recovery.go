package portal

import (
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

// recoveryResultTTL is how long a finished recovery stays on its endpoint's page. It stays longer while its replays wait.
const recoveryResultTTL = 10 * time.Minute

// recoverySteps is the part of an endpoint's page about the events that have not arrived.
type recoverySteps struct {
	Missed control.Missed
	// AwaitingRetry counts the deliveries whose retry is not due. Their latest attempts began before AsOf.
	AwaitingRetry int64
	AsOf          time.Time
	// Job is the recovery that is running or has just ended. Outcome is nil if its replays could not be counted in time.
	Job     *controldb.Recovery
	Outcome *control.RecoveryOutcome
}

func (s recoverySteps) Running() bool { return s.Job != nil && s.Job.Status == controldb.JobRunning }

// CountIsCapped reports whether there may be more than Missed.Count.
func (s recoverySteps) CountIsCapped() bool { return s.Missed.Count >= control.MissedLimit }

func (s recoverySteps) RetryCountIsCapped() bool { return s.AwaitingRetry >= control.CountLimit }

// RetriedAtOnce is how many of the waiting deliveries one click sends.
func (s recoverySteps) RetriedAtOnce() int64 { return min(s.AwaitingRetry, control.MaxRetriedAtOnce) }

// JobBadge gives the job's box its tone and title. The tone is good only if nothing is left to replay or to retry.
func (s recoverySteps) JobBadge() web.Badge {
	switch {
	case s.Running():
		return web.Idle("Replaying missed events")
	case s.Job.Status == controldb.JobCancelled:
		return web.Warn("Replay cancelled")
	case s.Job.Status == controldb.JobStopped:
		return web.Warn("Replay stopped, because the endpoint was disabled")
	case s.Job.Replayed == 0:
		return web.Idle("There was nothing to replay")
	case s.Outcome == nil:
		return web.Idle("All replays are queued or sent")
	case s.Outcome.Waiting > 0:
		return web.Warn("Some replays still wait")
	case s.Outcome.Failed > 0:
		return web.Bad("Replay finished with failures")
	case s.AwaitingRetry > 0 || s.Missed.Count > 0:
		return web.Warn("Replay finished, but other events have not arrived")
	}
	return web.Good("Replay finished, and every replay has arrived")
}

// recoverySteps reads the log again if retries ended meanwhile. The page would show them both as waiting and as ended.
func (req *request) recoverySteps(e *control.Endpoint) (recoverySteps, error) {
	s, err := req.readRecoverySteps(e)
	if err != nil || s.AwaitingRetry == 0 || s.Missed.Uncounted || s.Job != nil && s.Outcome == nil {
		return s, err
	}
	if left, err := req.Control.Recoveries.AwaitingRetry(req.ctx, e.Tenant, e.ID); err != nil || left >= s.AwaitingRetry {
		return s, err
	}
	return req.readRecoverySteps(e)
}

func (req *request) readRecoverySteps(e *control.Endpoint) (s recoverySteps, err error) {
	recoveries := req.Control.Recoveries
	if s.AwaitingRetry, err = recoveries.AwaitingRetry(req.ctx, e.Tenant, e.ID); err != nil {
		return s, err
	}
	s.AsOf = time.Now()
	if s.Missed, err = recoveries.Missed(req.ctx, e); err != nil || s.Missed.Latest == nil {
		return s, err
	}
	job := s.Missed.Latest
	if !job.FinishedAt.IsZero() && time.Since(job.FinishedAt) >= recoveryResultTTL {
		if open, err := recoveries.HasPendingReplays(req.ctx, job); err != nil || !open {
			return s, err
		}
	}
	// The page has no time for a second count that is too slow.
	if s.Job = job; !s.Missed.Uncounted {
		s.Outcome, err = recoveries.Outcome(req.ctx, job)
	}
	return s, err
}

func recoverEndpoint(req *request) error {
	since, err := web.ParseTime("since", req.r.PostFormValue("since"))
	if err != nil {
		return err
	}
	_, err = req.Control.Recoveries.Start(req.ctx, req.link.Tenant, req.id(), control.RecoveryRequest{Since: since})
	if errors.Is(err, control.ErrRecoveryRunning) {
		return req.redirect("/endpoints/" + req.id() + "?done=already-recovering")
	} else if err != nil {
		return err
	}
	return req.redirect("/endpoints/" + req.id())
}

func cancelRecovery(req *request) error {
	job, err := req.Control.Recoveries.Cancel(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	return req.redirect("/endpoints/" + job.EndpointID)
}

func retryWaiting(req *request) error {
	asOf, err := web.ParseTime("as_of", req.r.PostFormValue("as_of"))
	if err != nil {
		return err
	}
	retried, err := req.Control.Deliveries.RetryWaiting(req.ctx, req.link.Tenant, req.id(), "", asOf)
	if err != nil {
		return err
	}
	if retried.Count == 0 {
		return req.redirect("/endpoints/" + req.id() + "?done=not-retried")
	}
	return req.redirect("/endpoints/" + req.id() + "?done=retried")
}
