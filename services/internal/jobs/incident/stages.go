package incident

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

var noticeTypes = map[controldb.IncidentStage]string{
	controldb.Failing: notice.EndpointFailing, controldb.Disabled: notice.EndpointDisabled, controldb.Healthy: notice.EndpointRecovered,
}

// announce moves on to the stage that the endpoint is in, with a notice for each that it has passed.
func (l *look) announce(ctx context.Context) error {
	for {
		stage := nextStage(l.IncidentState, l.health, l.rules.DisableAfter, time.Now())
		if stage == l.Stage {
			return nil
		}
		cause := "delivered"
		if l.Epoch != l.health.Epoch {
			cause = "enabled"
		}
		if err := l.enter(ctx, stage, cause); err != nil {
			return err
		}
	}
}

// nextStage is one step from the announced stage towards the endpoint's health.
func nextStage(announced controldb.IncidentState, now health.State, threshold profile.Threshold, at time.Time) controldb.IncidentStage {
	switch {
	case now.Disabled() && !now.DisabledReason.ByRules():
		// A person knows of it, and it has not recovered.
		return announced.Stage
	case announced.Stage != controldb.Healthy && announced.Epoch != now.Epoch:
		return controldb.Healthy
	case announced.Stage == controldb.Healthy && now.Failing(threshold, at):
		return controldb.Failing
	case now.Disabled():
		return controldb.Disabled
	case announced.Stage == controldb.Failing && now.Failing(threshold, at):
		return controldb.Failing
	}
	return controldb.Healthy
}

// enter takes the cause of a recovery.
func (l *look) enter(ctx context.Context, stage controldb.IncidentStage, cause string) error {
	data := notice.Endpoint{Tenant: l.endpoint.Tenant, EndpointID: l.EndpointID, ExternalID: l.endpoint.ExternalID}
	if stage == controldb.Healthy {
		data.Cause = cause
	} else {
		data.ConsecutiveFailures, data.FailingSince = l.health.Failures, l.health.FailingSince
	}
	if stage == controldb.Disabled {
		data.DisabledReason = string(l.health.DisabledReason)
	}
	err := l.step(ctx, func(ctx context.Context) error {
		return l.emit(ctx, notice.About(data, noticeTypes[stage], l.health.Epoch, l.Notices))
	})
	if err != nil {
		return err
	}
	// An endpoint that fails again soon after it was healed goes on with its longer waits.
	if heal := l.rules.SelfHeal; l.Stage == controldb.Healthy && (heal == nil || time.Since(l.ChangedAt) > heal.LongestWait) {
		l.Probes = 0
	}
	l.Stage, l.Epoch, l.ChangedAt, l.Notices = stage, l.health.Epoch, time.Now().UTC(), l.Notices+1
	l.MailPending, l.MissedSince, l.NextProbeAt = stage != controldb.Healthy, time.Time{}, time.Time{}
	return nil
}

// emit leaves out a notice that nobody subscribes to, which would only count as an unmatched event.
func (l *look) emit(ctx context.Context, event *hookferryv1.Event) error {
	if event == nil {
		return nil
	}
	listeners, err := l.Endpoints.List(ctx, notice.Tenant, storage.Page{Limit: l.MaxEndpoints})
	if err != nil || !slices.ContainsFunc(listeners.Items, func(e *endpoint.Endpoint) bool { return e.EventTypes.Matches(event.GetType()) }) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return l.Kafka.Write(ctx, l.Kafka.Prefix.EventRecord(event))
}
