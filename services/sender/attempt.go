package sender

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/delivery"
	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/notice"
	"github.com/hookferry/hookferry/services/internal/profile"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/webhook"
)

// deliver takes a turn to its outcome. It returns without waiting for Kafka to acknowledge that.
func (s *sender) deliver(t turn) outcome {
	if !t.begin() {
		return outcome{}
	}
	ctx := t.owner.Context()
	if t.skipReason != delivery.NoReason {
		withheldFor[t.skipReason].Inc()
		s.settle(ctx, t.job, delivery.Withheld(t.delivery, t.skipReason))
		return outcome{}
	}
	if !t.hasPayload() {
		switch err := s.backlog.loadPayload(ctx, t.job); {
		case errors.Is(err, store.ErrNotFound):
			s.lanes.finishParked(t.job)
			return outcome{}
		case err != nil:
			return s.void(ctx, t.job, err)
		case !s.lanes.stillOpen(t):
			t.postpone()
			return outcome{kind: postponed}
		}
	}
	step, result, err := s.attempt(ctx, t)
	if err != nil {
		return s.void(ctx, t.job, err)
	}
	s.settle(ctx, t.job, step)
	return result
}

// void is for a failure of our own, which uses up no attempt.
func (s *sender) void(ctx context.Context, j job, cause error) outcome {
	j.postpone()
	if ctx.Err() == nil {
		s.outage.noteFault(cause)
		s.faultLog.Do(func() { s.Log.Warn("cannot make an attempt; trying again", "error", cause) })
	}
	return outcome{kind: voided}
}

// attempt uses the endpoint as it is now, so a partner's fix rescues waiting retries. An error is our own failure.
func (s *sender) attempt(ctx context.Context, t turn) (delivery.Step, outcome, error) {
	e, rules := t.policy.endpoint, t.policy.rules
	target, err := s.endpoints.target(e)
	if err != nil {
		return delivery.Step{}, outcome{}, err
	}
	result, err := s.Webhooks.Send(ctx, webhook.Request{Delivery: t.delivery, Target: target, Profile: rules})
	if err != nil {
		return delivery.Step{}, outcome{}, err
	}
	if result.Attempt.GetResponse() != nil {
		s.outage.answered(e.Tenant, target.Host(), result.EndedAt)
	}
	kind, change := delivered, health.Delivered(e.ID, t.policy.health.Epoch)
	if result.Verdict != profile.Delivered {
		kind = failed
		if change, err = s.judgeFailure(ctx, t, target, result); err != nil {
			return delivery.Step{}, outcome{}, err
		}
	}
	s.endpoints.record(ctx, e, change)

	step, startedAt := delivery.Attempted(t.delivery, rules, result), result.Attempt.GetStartedAt().AsTime()
	measure(t.job, step.State, startedAt, result.EndedAt)
	s.Tracer.Attempted(t.delivery, step.State, result.EndedAt)
	s.report(ctx, step.State)
	return step, outcome{kind, result.EndedAt.Sub(startedAt)}, nil
}

// judgeFailure says what a failure does to its endpoint's health, or returns an error if the failure is ours.
func (s *sender) judgeFailure(ctx context.Context, t turn, target *webhook.Target, result webhook.Result) (health.Change, error) {
	e, rules, known := t.policy.endpoint, t.policy.rules, t.policy.health
	unanswered := result.Verdict == profile.Retry && result.Attempt.GetResponse() == nil
	if unanswered && s.stalls.stalledSince(t.startedAt) {
		return health.Change{}, errStalled
	}
	delivering := t.delivering || s.endpoints.wasDelivering(ctx, t.policy)
	working := delivering && (known.Failures == 0 || time.Since(known.FailingSince) < evidenceLife)
	if unanswered && s.outage.isOurs(ctx, silence{e.Tenant, target.Host(), t.startedAt, working, !t.flaky}) {
		return health.Change{}, errOutage
	}
	failure := health.Failure{
		Attempt:   attemptOf(t.delivery),
		At:        result.EndedAt,
		Threshold: rules.DisableAfter,
		Disables:  rules.DisableOn.Contains(int(result.Attempt.GetResponse().GetStatus())),
	}
	if result.Hold > 0 {
		failure.HeldUntil = result.EndedAt.Add(result.Hold)
	}
	failure.Counting, failure.GraceSince = s.lanes.countFailure(t, delivering)
	return health.Failed(e.ID, known.Epoch, failure), nil
}

// settle writes what follows from a job, and finishes the job once Kafka has that.
func (s *sender) settle(ctx context.Context, j job, step delivery.Step) {
	finish := func() { s.lanes.finishParked(j) }
	if !j.parked() {
		// Its slots are about to be freed, and its record stays in memory until Kafka answers.
		j.task.RejoinWindow()
		finish = j.task.Done
	}
	batch := s.Kafka.NewBatch(ctx)
	if step.Retry != nil {
		batch.Add(s.Kafka.Prefix.RetryRecord(step.Retry, step.Delay))
	}
	batch.Add(s.Kafka.Prefix.LogRecord(delivery.Update(j.delivery, step.State)))
	if notice.GivenUp(j.delivery, step.State) && len(s.Catalog.Subscribers(notice.Tenant, notice.DeliveryFailed)) > 0 {
		batch.Add(s.Kafka.Prefix.EventRecord(notice.AboutDelivery(j.delivery, step.State)))
	}
	batch.Then(finish)
}

func (s *sender) report(ctx context.Context, state *hookferryv1.DeliveryState) {
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		s.Log.Debug("attempt", "delivery", state.GetId(), "endpoint", state.GetEndpointId(), "number", state.GetAttemptCount(),
			"status", delivery.StatusName(state.GetStatus()), "error", state.GetAttempt().GetError())
	}
}
