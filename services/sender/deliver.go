package sender

import (
	"context"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/notice"
	"github.com/hookferry/hookferry/services/internal/profile"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/webhook"
)

// deliver takes a job from its lane to its acknowledged outcome. It returns how
// long the attempt took, and frees the lane's slot, without waiting for Kafka.
func (s *sender) deliver(t turn) (took time.Duration) {
	if !t.begin() {
		return 0
	}
	finish := func() { s.lanes.finishParked(t.job) }
	if !t.parked() {
		finish = t.task.Done
		t.task.LeaveWindow()
	}
	ctx := t.owner.Context()
	var step delivery.Step
	// An error here is ours, so it uses up no attempt.
	err := retry.Until(ctx, s.Log, "make an attempt", func(ctx context.Context) (err error) {
		step, took, err = s.attempt(ctx, t)
		return err
	})
	if err != nil {
		return 0
	}
	if !t.parked() {
		// Its slot is about to be freed, and its record stays in memory until Kafka answers.
		t.task.RejoinWindow()
	}
	batch := s.Kafka.NewBatch(ctx)
	if step.Retry != nil {
		batch.Add(s.Kafka.Prefix.RetryRecord(step.Retry, step.Delay))
	}
	batch.Add(s.Kafka.Prefix.LogRecord(delivery.Update(t.delivery, step.State)))
	if notice.GivenUp(t.delivery, step.State) && len(s.Catalog.Subscribers(notice.Tenant, notice.DeliveryFailed)) > 0 {
		batch.Add(s.Kafka.Prefix.EventRecord(notice.AboutDelivery(t.delivery, step.State)))
	}
	batch.Then(finish)
	return took
}

// attempt uses the endpoint as it is now, so a partner's fix rescues waiting retries.
func (s *sender) attempt(ctx context.Context, t turn) (delivery.Step, time.Duration, error) {
	d := t.delivery
	if t.ending != delivery.NoReason {
		return withhold(d, t.ending), 0, nil
	}
	e, err := s.roster.endpoint(ctx, d.GetEndpointId())
	if err != nil {
		return delivery.Step{}, 0, err
	}
	if e == nil || e.Deleted() {
		return withhold(d, delivery.EndpointDeleted), 0, nil
	}
	state := s.roster.health.State(e)
	if state.Disabled() {
		return withhold(d, delivery.EndpointDisabled), 0, nil
	}
	target, err := s.roster.target(e)
	if err != nil {
		return delivery.Step{}, 0, err
	}

	rules := s.Profiles.Resolve(e.Profile)
	result, err := s.Webhooks.Send(ctx, webhook.Request{Delivery: d, Target: target, Profile: rules})
	if err != nil {
		return delivery.Step{}, 0, err
	}
	startedAt := result.Attempt.GetStartedAt().AsTime()
	if result.Verdict == profile.Retry && result.Attempt.GetResponse() == nil && s.pulse.stalledSince(startedAt) {
		return delivery.Step{}, 0, errStalled
	}
	s.roster.record(ctx, e, healthChange(d, state.Epoch, rules, result))

	step := delivery.Attempted(d, rules, result)
	measure(t.job, step.State, startedAt, result.EndedAt)
	s.Tracer.Attempted(d, step.State, result.EndedAt)
	s.report(ctx, step.State)
	return step, result.EndedAt.Sub(startedAt), nil
}

func withhold(d *hookferryv1.Delivery, reason delivery.Reason) delivery.Step {
	withheldFor[reason].Inc()
	return delivery.Withheld(d, reason)
}

func healthChange(d *hookferryv1.Delivery, epoch int64, rules *profile.Profile, result webhook.Result) health.Change {
	if result.Verdict == profile.Delivered {
		return health.Delivered(d.GetEndpointId(), epoch)
	}
	failure := health.Failure{
		Attempt:   attemptOf(d),
		At:        result.EndedAt,
		Threshold: rules.DisableAfter,
		Disables:  rules.DisableOn.Contains(int(result.Attempt.GetResponse().GetStatus())),
	}
	if result.Hold > 0 {
		failure.HeldUntil = result.EndedAt.Add(result.Hold)
	}
	return health.Failed(d.GetEndpointId(), epoch, failure)
}

func (s *sender) report(ctx context.Context, state *hookferryv1.DeliveryState) {
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		s.Log.Debug("attempt", "delivery", state.GetId(), "endpoint", state.GetEndpointId(), "number", state.GetAttemptCount(),
			"status", delivery.StatusName(state.GetStatus()), "error", state.GetAttempt().GetError())
	}
}
