package portal

import (
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// resultShown is how long a finished recovery stays on its endpoint's page.
const resultShown = 10 * time.Minute

// guide is what a partner needs to get from an outage back to normal.
type guide struct {
	Missed control.Missed
	// Cause is the latest attempt that failed, while the endpoint is in trouble.
	Cause *attemptView
	// Test is the test that was just sent.
	Test *attemptView
	// Job is the recovery that is running or has just ended.
	Job *controldb.Recovery
}

func (g guide) Running() bool { return g.Job != nil && g.Job.Status == controldb.JobRunning }

// CountIsCapped reports whether there may be more than Missed.Count.
func (g guide) CountIsCapped() bool { return g.Missed.Count >= control.MissedCountLimit }

func (v *visit) guide(e *control.Endpoint) (g guide, err error) {
	if g.Missed, err = v.Control.Recoveries.Missed(v.ctx, e); err != nil {
		return g, err
	}
	if job := g.Missed.Latest; job != nil && (job.FinishedAt.IsZero() || time.Since(job.FinishedAt) < resultShown) {
		g.Job = job
	}
	if e.Health.Disabled() || e.Health.Failures > 0 {
		if g.Cause, err = v.latestFailure(e); err != nil {
			return g, err
		}
	}
	test, err := v.Control.Deliveries.Get(v.ctx, e.Tenant, v.query("test"))
	if _, isMissing := errors.AsType[control.NotFoundError](err); isMissing {
		return g, nil
	}
	// A page that was left open may name a test from before the outage.
	if err == nil && test.State.GetTest() && test.State.GetEndpointId() == e.ID && !test.CreatedAt().Before(e.Health.DisabledAt) {
		g.Test = v.lastAttempt(test)
	}
	return g, err
}

// latestFailure looks at each status by itself, so that a queue of new deliveries does not hide the cause.
func (v *visit) latestFailure(e *control.Endpoint) (latest *attemptView, err error) {
	for _, status := range []delivery.Status{delivery.Pending, delivery.Failed} {
		filter := deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{status}, NotReplayed: true}
		list, err := v.Control.Deliveries.List(v.ctx, filter, storage.Page{Limit: pageRows})
		if err != nil {
			return nil, err
		}
		if status == delivery.Pending && list.Next != "" {
			// In a backlog, it is the oldest that have been tried.
			oldest, err := v.Control.Deliveries.Oldest(v.ctx, filter, pageRows)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, oldest...)
		}
		for _, d := range list.Items {
			if attempt := v.lastAttempt(d); attempt != nil && (latest == nil || attempt.At().After(latest.At())) {
				latest = attempt
			}
		}
	}
	return latest, nil
}

func recoverEndpoint(v *visit) error {
	since, err := parseTime("since", v.r.PostFormValue("since"))
	if err != nil {
		return err
	}
	if _, err := v.Control.Recoveries.Start(v.ctx, v.link.Tenant, v.id(), control.RecoveryRequest{Since: since}); err != nil {
		return err
	}
	return v.goTo("/endpoints/" + v.id())
}

func cancelRecovery(v *visit) error {
	job, err := v.Control.Recoveries.Cancel(v.ctx, v.link.Tenant, v.id())
	if err != nil {
		return err
	}
	return v.goTo("/endpoints/" + job.EndpointID)
}
