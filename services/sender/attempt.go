package sender

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// deliver runs one turn: it makes the attempt or skips it, and writes the outcome. It does not wait for Kafka's
// acknowledgement.
func (s *sender) deliver(t turn) outcome {
	if !beginAll(t.jobs) {
		return outcome{}
	}
	ctx := t.from.owner.Context()
	if j := t.jobs[0]; t.skipReason != delivery.NoReason {
		withheldFor[t.skipReason].Inc()
		s.writeOutcome(ctx, j, delivery.EndWithoutAttempt(j.delivery, t.skipReason))
		return outcome{}
	}
	jobs, waited, err := s.loadPayloads(ctx, t.jobs)
	switch {
	case err != nil:
		return s.handleOwnFault(ctx, t, jobs, err)
	case s.mayBeReplaced(t):
		return s.handleOwnFault(ctx, t, jobs, errFrozen)
	case len(jobs) == 0, waited && !s.lanes.stillOpen(t):
		return outcome{unsent: postponeAll(jobs)}
	case t.policy.isPull():
		s.queueForPull(jobs)
		return outcome{}
	case t.policy.batch.On():
		return s.deliverBatch(ctx, t, jobs)
	}
	result, err := s.attempt(ctx, t, jobs[0])
	if err != nil {
		return s.handleOwnFault(ctx, t, jobs, err)
	}
	return result
}

// loadPayloads reads the payloads that are not in memory, and returns the jobs whose rows still exist.
func (s *sender) loadPayloads(ctx context.Context, jobs []job) (left []job, waited bool, err error) {
	if !slices.ContainsFunc(jobs, func(j job) bool { return !j.hasPayload() }) {
		return jobs, false, nil
	}
	for _, j := range jobs {
		if err == nil && !j.hasPayload() {
			err = s.backlog.loadPayload(ctx, j)
		}
		if errors.Is(err, storage.ErrNotFound) {
			s.lanes.finishParked(j)
			err = nil
		} else {
			left = append(left, j)
		}
	}
	return left, true, err
}

// attempt sends one job's request, and writes its outcome. It uses the endpoint's current settings, so a partner's fix also
// applies to waiting retries. An error means a failure on our side.
func (s *sender) attempt(ctx context.Context, t turn, j job) (outcome, error) {
	request, shapingTook, err := s.prepare(ctx, t, j)
	if err != nil || request.Delivery == nil {
		return outcome{took: shapingTook}, err
	}
	destination, err := s.open(ctx, t)
	if err != nil {
		return outcome{}, err
	}
	result, err := destination.Send(ctx, request)
	if err != nil {
		return outcome{}, err
	}
	if err := s.assessEndpoint(ctx, t, j.delivery, destination, result); err != nil {
		return outcome{}, err
	}
	s.writeOutcome(ctx, j, s.decide(ctx, t, j, result))
	return outcome{kind: attempted, took: shapingTook + duration(result)}, nil
}

// prepare makes a job's payload. If that cannot be made, it ends the job and returns an empty request.
func (s *sender) prepare(ctx context.Context, t turn, j job) (_ outbound.Request, took time.Duration, err error) {
	shaped, took, err := s.shaper.Shape(ctx, t.policy.endpoint, j.delivery.GetEvent())
	switch {
	case err == nil:
		return outbound.Request{Delivery: j.delivery, Payload: shaped, Profile: t.policy.rules}, took, nil
	case ctx.Err() != nil || s.shaper.AwaitsConfig(t.policy.endpoint, j.delivery, err):
		return outbound.Request{}, took, err
	}
	withheldFor[payload.Reason(err)].Inc()
	s.writeOutcome(ctx, j, delivery.Step{State: payload.Failed(j.delivery, err)})
	return outbound.Request{}, took, nil
}

func (s *sender) open(ctx context.Context, t turn) (outbound.Destination, error) {
	// Before the request, because a retry with no topic to go to would hold up its whole partition.
	if err := s.Kafka.EnsureDelayTopics(ctx, t.policy.rules.Name); err != nil {
		return nil, err
	}
	return s.endpoints.destination(t.policy.endpoint)
}

// decide is where a retry is decided, and its delay.
func (s *sender) decide(ctx context.Context, t turn, j job, result delivery.Result) delivery.Step {
	step := delivery.DecideRetry(j.delivery, t.policy.rules, result)
	measure(j, step.State, result.Attempt.GetStartedAt().AsTime(), result.EndedAt)
	s.Tracer.Attempted(j.delivery, step.State, result.EndedAt)
	s.logAttempt(ctx, step.State)
	return step
}

func duration(result delivery.Result) time.Duration {
	return result.EndedAt.Sub(result.Attempt.GetStartedAt().AsTime())
}

func (s *sender) logAttempt(ctx context.Context, state *hookferryv1.DeliveryState) {
	if s.Log.Enabled(ctx, slog.LevelDebug) {
		s.Log.Debug("attempt", "delivery", state.GetId(), "endpoint", state.GetEndpointId(), "number", state.GetAttemptCount(),
			"status", delivery.StatusName(state.GetStatus()), "error", state.GetAttempt().GetError())
	}
}
