package sender

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// handleOwnFault handles a failure on our side. The jobs go back to their queue and use no attempt.
func (s *sender) handleOwnFault(ctx context.Context, t turn, jobs []job, cause error) outcome {
	if postponeAll(jobs); ctx.Err() != nil {
		return outcome{unsent: jobs}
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
	return outcome{kind: faulted, fault: kindOfFault(cause), unsent: jobs}
}

// checkOwnFault returns an error if a request got no response because of a stall or an outage on our side.
func (s *sender) checkOwnFault(ctx context.Context, t turn, destination outbound.Destination, result delivery.Result, delivering bool) error {
	if result.Verdict != profile.Retry || result.Attempt.GetResponse() != nil {
		return nil
	}
	if result.TokenFailure != nil {
		return s.checkTokenFailure(result.TokenFailure)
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

// checkTokenFailure returns an error if a stall or a known outage on our side explains why a token server did not respond. The
// failure is never evidence of an outage, because many partners use one identity provider, each under a host name of its own.
func (s *sender) checkTokenFailure(f *delivery.TokenFailure) error {
	switch {
	case f.Responded:
		return nil
	case s.stalls.stalledSince(f.AskedAt):
		return errStalled
	case s.outage.activeSince(f.AskedAt):
		return errOutage
	}
	return nil
}

// kindOfFault tells the faults of our network from the other failures on our side.
func kindOfFault(err error) health.WaitReason {
	if errors.Is(err, errOutage) || errors.Is(err, egress.ErrResolver) || errors.Is(err, egress.ErrProxy) {
		return health.WaitOutage
	}
	return health.WaitInternal
}
