package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// assessEndpoint records what a request says about the endpoint's health. d is its first delivery. An error means that the
// failure was ours.
func (s *sender) assessEndpoint(ctx context.Context, t turn, d *hookferryv1.Delivery, destination outbound.Destination, result delivery.Result) error {
	e := t.policy.endpoint
	if result.Attempt.GetResponse() != nil {
		s.outage.noteResponse(e.Tenant, destination.Host(), result.EndedAt)
	}
	if result.Attempt.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_MESSAGE_REFUSED {
		return nil // As with a transform that fails, the fault is this delivery's alone.
	}
	delivering := true
	if result.Verdict != profile.Delivered {
		delivering = t.delivering || s.endpoints.wasDelivering(ctx, t.policy)
		if err := s.checkOwnFault(ctx, t, destination, result, delivering); err != nil {
			return err
		}
	} else if !t.delivering {
		s.endpoints.forgetHistory(e.ID)
	}
	s.recordHealth(ctx, t, d, result, delivering)
	return nil
}

// recordHealth records an attempt in the grace period and in Redis. Both must see a lane's attempts in the same order, or
// failures that the grace period excused could add up to the threshold for disabling.
func (s *sender) recordHealth(ctx context.Context, t turn, d *hookferryv1.Delivery, result delivery.Result, delivering bool) {
	e, epoch := t.policy.endpoint, t.policy.health.Epoch
	var queued redis.Ticket
	s.lanes.withGrace(t, func(g *grace) {
		if result.Verdict == profile.Delivered {
			g.succeeded()
			queued = s.endpoints.health.Queue(redis.Delivered(e.ID, epoch))
			return
		}
		f := failureOf(t, d, result)
		g.delivering = g.delivering || delivering
		f.Counting = g.fail(failure{d.GetId(), t.startedAt, t.trial}, time.Now())
		f.GraceSince, f.GracePeriod = g.since, g.period
		queued = s.endpoints.health.Queue(redis.Failed(e.ID, epoch, f))
	})
	s.endpoints.health.Await(ctx, queued)
	s.endpoints.noteHealth(e)
}

func failureOf(t turn, d *hookferryv1.Delivery, result delivery.Result) redis.Failure {
	f := redis.Failure{
		Attempt:   attemptOf(d),
		At:        result.EndedAt,
		Threshold: t.policy.rules.DisableAfter,
		Disables:  t.policy.rules.DisableOn.Contains(int(result.Attempt.GetResponse().GetStatus())),
	}
	if result.RetryAfter > 0 {
		f.RetryAfterEnd = result.EndedAt.Add(result.RetryAfter)
	}
	return f
}
