package sender

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// deliver runs one turn: it makes the attempt or skips it, and writes the outcome. It does not wait for Kafka's
// acknowledgement.
func (s *sender) deliver(t turn) outcome {
	if !t.begin() {
		return outcome{}
	}
	ctx := t.owner.Context()
	if t.skipReason != delivery.NoReason {
		withheldFor[t.skipReason].Inc()
		s.writeOutcome(ctx, t.job, delivery.EndWithoutAttempt(t.delivery, t.skipReason))
		return outcome{}
	}
	if !t.hasPayload() {
		switch err := s.backlog.loadPayload(ctx, t.job); {
		case errors.Is(err, storage.ErrNotFound):
			s.lanes.finishParked(t.job)
			return outcome{}
		case err != nil:
			return s.handleOwnFault(ctx, t, err)
		case !s.lanes.stillOpen(t):
			t.postpone()
			return outcome{kind: postponed}
		}
	}
	shaped, shapingTook, err := s.shaper.Shape(ctx, t.policy.endpoint, t.delivery.GetEvent())
	if err != nil && (ctx.Err() != nil || s.shaper.AwaitsConfig(t.policy.endpoint, t.delivery, err)) {
		return s.handleOwnFault(ctx, t, err)
	} else if err != nil {
		withheldFor[payload.Reason(err)].Inc()
		s.writeOutcome(ctx, t.job, delivery.Step{State: payload.Failed(t.delivery, err)})
		return outcome{took: shapingTook}
	}
	step, result, err := s.attempt(ctx, t, shaped)
	if err != nil {
		return s.handleOwnFault(ctx, t, err)
	}
	s.writeOutcome(ctx, t.job, step)
	result.took += shapingTook
	return result
}

// handleOwnFault handles a failure on our side. The job goes back to its queue and uses no attempt.
func (s *sender) handleOwnFault(ctx context.Context, t turn, cause error) outcome {
	if t.postpone(); ctx.Err() != nil {
		return outcome{kind: postponed}
	}
	e := t.policy.endpoint
	s.outage.noteFault(e.Tenant, cause)
	s.faultLog.Do(func() { s.Log.Warn("cannot make an attempt; trying again", "error", cause) })
	var queued redis.Ticket
	s.lanes.withGrace(t, func(g *grace) {
		if g.extend(t.startedAt, time.Now()) {
			queued = s.endpoints.health.Queue(redis.GraceMoved(e.ID, t.policy.health.Epoch, g.since))
		}
	})
	s.endpoints.health.Await(ctx, queued)
	return outcome{kind: faulted, fault: kindOfFault(cause)}
}

// attempt sends the request, and asks package delivery whether a retry follows. It uses the endpoint's current settings, so a
// partner's fix also applies to waiting retries. An error means a failure on our side.
func (s *sender) attempt(ctx context.Context, t turn, shaped payload.Payload) (delivery.Step, outcome, error) {
	e, rules := t.policy.endpoint, t.policy.rules
	// Before the request, because a retry with no topic to go to would hold up its whole partition.
	if err := s.Kafka.EnsureDelayTopics(ctx, rules.Name); err != nil {
		return delivery.Step{}, outcome{}, err
	}
	destination, err := s.endpoints.destination(e)
	if err != nil {
		return delivery.Step{}, outcome{}, err
	}
	result, err := destination.Send(ctx, outbound.Request{Delivery: t.delivery, Payload: shaped, Profile: rules})
	if err != nil {
		return delivery.Step{}, outcome{}, err
	}
	if result.Attempt.GetResponse() != nil {
		s.outage.noteResponse(e.Tenant, destination.Host(), result.EndedAt)
	}
	delivering := true
	if result.Verdict != profile.Delivered {
		delivering = t.delivering || s.endpoints.wasDelivering(ctx, t.policy)
		if err := s.checkOwnFault(ctx, t, destination, result, delivering); err != nil {
			return delivery.Step{}, outcome{}, err
		}
	} else if !t.delivering {
		s.endpoints.forgetHistory(e.ID)
	}
	s.recordHealth(ctx, t, result, delivering)

	// This is where a retry is decided, and its delay.
	step, startedAt := delivery.DecideRetry(t.delivery, rules, result), result.Attempt.GetStartedAt().AsTime()
	measure(t.job, step.State, startedAt, result.EndedAt)
	s.Tracer.Attempted(t.delivery, step.State, result.EndedAt)
	s.logAttempt(ctx, step.State)
	return step, outcome{kind: attempted, took: result.EndedAt.Sub(startedAt)}, nil
}

// checkOwnFault returns an error if a request got no response because of a stall or an outage on our side.
func (s *sender) checkOwnFault(ctx context.Context, t turn, destination outbound.Destination, result delivery.Result, delivering bool) error {
	if result.Verdict != profile.Retry || result.Attempt.GetResponse() != nil {
		return nil
	}
	if s.stalls.stalledSince(t.startedAt) {
		return errStalled
	}
	known := t.policy.health
	working := delivering && (known.Failures == 0 || time.Since(latest(known.FailingSince, known.GraceSince)) < outageWindow)
	if s.outage.isOurs(ctx, noResponse{t.policy.endpoint.Tenant, destination.Host(), t.startedAt, working, !t.flaky}) {
		return errOutage
	}
	return nil
}

// recordHealth records an attempt in the grace period and in Redis. Both must see a lane's attempts in the same order, or
// failures that the grace period excused could add up to the threshold for disabling.
func (s *sender) recordHealth(ctx context.Context, t turn, result delivery.Result, delivering bool) {
	e, epoch := t.policy.endpoint, t.policy.health.Epoch
	var queued redis.Ticket
	s.lanes.withGrace(t, func(g *grace) {
		if result.Verdict == profile.Delivered {
			g.succeeded()
			queued = s.endpoints.health.Queue(redis.Delivered(e.ID, epoch))
			return
		}
		f := failureOf(t, result)
		g.delivering = g.delivering || delivering
		f.Counting = g.fail(failure{t.delivery.GetId(), t.startedAt, t.trial}, time.Now())
		f.GraceSince, f.GracePeriod = g.since, g.period
		queued = s.endpoints.health.Queue(redis.Failed(e.ID, epoch, f))
	})
	s.endpoints.health.Await(ctx, queued)
	s.endpoints.noteHealth(e)
}

func failureOf(t turn, result delivery.Result) redis.Failure {
	f := redis.Failure{
		Attempt:   attemptOf(t.delivery),
		At:        result.EndedAt,
		Threshold: t.policy.rules.DisableAfter,
		Disables:  t.policy.rules.DisableOn.Contains(int(result.Attempt.GetResponse().GetStatus())),
	}
	if result.RetryAfter > 0 {
		f.RetryAfterEnd = result.EndedAt.Add(result.RetryAfter)
	}
	return f
}

// writeOutcome produces the log entry, and the retry or notice if there is one. It finishes the job once Kafka has acknowledged
// them.
func (s *sender) writeOutcome(ctx context.Context, j job, step delivery.Step) {
	finish := func() { s.lanes.finishParked(j) }
	if !j.parked() {
		// The job's slots are about to be freed, but its record stays in memory until Kafka acknowledges.
		j.task.RejoinWindow()
		finish = j.task.Done
	}
	batch := s.Kafka.NewBatch(ctx)
	if step.Retry != nil {
		batch.Add(s.Kafka.Prefix.RetryRecord(step.Retry, step.Delay))
	}
	if entry := s.Kafka.Prefix.LogRecord(delivery.LogEntry(j.delivery, step.State)); j.isAwaited() {
		batch.Add(entry)
	} else {
		batch.AddUnhurried(entry, j.size+len(step.State.GetAttempt().GetRequest().GetBody()))
	}
	if notice.ReportsFailure(j.delivery, step.State) && len(s.EndpointCache.Subscribers(notice.Tenant, notice.DeliveryFailed)) > 0 {
		batch.Add(s.Kafka.Prefix.EventRecord(notice.AboutDelivery(j.delivery, step.State)))
	}
	batch.Then(finish)
}

func (s *sender) logAttempt(ctx context.Context, state *hookferryv1.DeliveryState) {
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		s.Log.Debug("attempt", "delivery", state.GetId(), "endpoint", state.GetEndpointId(), "number", state.GetAttemptCount(),
			"status", delivery.StatusName(state.GetStatus()), "error", state.GetAttempt().GetError())
	}
}
