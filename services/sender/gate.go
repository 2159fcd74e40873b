package sender

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const (
	forever = time.Duration(math.MaxInt64)
	// After a fault on our side, a lane's pause doubles from minBackoff to maxBackoff.
	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second
)

// policy is what an endpoint's settings and health currently allow.
type policy struct {
	// endpoint is nil while it is unknown, or if it is deleted.
	endpoint *endpoint.Endpoint
	rules    *profile.Profile
	health   health.State

	concurrency int
	// interval is the time between requests that the endpoint's rate limit requires.
	interval time.Duration
	batch    endpoint.Batch
	// skipReason, if set, ends every job without a request, except that ordered jobs wait for a disabled endpoint.
	skipReason delivery.Reason
	// cancellations end the jobs that they cover.
	cancellations delivery.Cancellations
}

// gateState says whether a request may start, or why not. If several reasons apply, the first in this list wins.
type gateState int

const (
	open gateState = iota
	// paused also covers an endpoint that is not yet in the endpoint cache.
	paused
	retryAfter
	// ourFault follows a failure on our side. One trial request at a time checks whether the fault is over.
	ourFault
	// failing is an endpoint in its grace period. One trial request at a time goes through, as profile.NextTrial schedules.
	failing
	rateLimited
	atConcurrency
)

// isHold reports whether the state is a hold: the sender's own decision to stop sending, not the endpoint's setting or request.
func (s gateState) isHold() bool { return s == ourFault || s == failing }

// wait is the result of checking a gate.
type wait struct {
	state gateState
	// until is when to check again. It is zero if only an endpoint change or the end of a request can open the gate.
	until time.Time
	// expected estimates how long the gate will stay shut.
	expected time.Duration
}

// gate decides when an endpoint's next request may start. Every request passes it, including retries.
type gate struct {
	policy
	grace grace
	// nextStart is when the rate limit allows the next request.
	nextStart time.Time
	backoff   faultBackoff
	// inTrial is true while the one request that a hold allows is in flight.
	inTrial bool
}

// faultBackoff slows down a lane whose requests fail on our side. It is zero otherwise.
type faultBackoff struct {
	since, until time.Time
	pause        time.Duration
	// reason is the kind of the latest fault.
	reason health.WaitReason
}

func (b faultBackoff) active() bool { return b.pause > 0 }

// apply sets the endpoint's current policy.
func (g *gate) apply(p policy, now time.Time) {
	switch {
	case p.endpoint == nil:
	case g.endpoint == nil || p.health.Epoch != g.health.Epoch,
		// Redis has a grace period that the lane missed, because Redis was down when the lane was created.
		p.rules.GracePeriod > 0 && !p.health.GraceSince.IsZero() && g.grace.state == counting && g.grace.attempts == 0:
		g.grace = resumeGrace(p.rules, p.health, now)
	case p.endpoint.Revision != g.endpoint.Revision:
		// The change may be the fix, such as a new URL.
		g.grace.nextTrial, g.backoff.until = now, now
		g.grace.period = p.rules.GracePeriod
		g.nextStart = g.nextStart.Add(min(p.interval-g.interval, 0))
	}
	g.policy = p
}

func (g *gate) check(now time.Time, inFlight int) wait {
	switch {
	case g.endpoint == nil || g.endpoint.Paused():
		return wait{state: paused, expected: forever}
	case now.Before(g.health.RetryAfterEnd):
		return wait{retryAfter, g.health.RetryAfterEnd, g.health.RetryAfterEnd.Sub(now)}
	case g.backoff.active() && (g.inTrial || now.Before(g.backoff.until)):
		return g.holdUntil(ourFault, g.backoff.since, g.backoff.until, now)
	case g.grace.holds() && (g.inTrial || now.Before(g.grace.nextTrial)),
		// The last trial may yet disable the endpoint.
		g.grace.state == graceOver && g.inTrial:
		return g.holdUntil(failing, g.grace.since, g.grace.nextTrial, now)
	case now.Before(g.nextStart):
		return wait{rateLimited, g.nextStart, g.nextStart.Sub(now)}
	case inFlight >= g.concurrency:
		return wait{state: atConcurrency}
	}
	return wait{}
}

// holdUntil returns the wait for a hold. It estimates that the hold will last as long again as it already has.
func (g *gate) holdUntil(state gateState, since, next, now time.Time) wait {
	w := wait{state: state, expected: max(now.Sub(since), next.Sub(now))}
	if !g.inTrial {
		w.until = next
	}
	return w
}

// hold returns the hold in force, whether or not a trial is due or in flight. It returns open if there is none.
func (g *gate) hold() gateState {
	switch {
	case g.endpoint == nil, g.endpoint.Paused(), g.skipReason != delivery.NoReason:
	case g.backoff.active():
		return ourFault
	case g.grace.holds():
		return failing
	}
	return open
}

// pass records that a request goes through the open gate, and reports whether it is a hold's trial.
func (g *gate) pass(now time.Time) (trial bool) {
	// Timers can fire up to a tick late. Let the lane catch up, or it would stay below its rate limit.
	g.nextStart = latest(g.nextStart, now.Add(-2*tick)).Add(g.interval)
	g.inTrial = g.inTrial || g.hold().isHold()
	return g.hold().isHold()
}

// backOff starts or lengthens the pause after a request that failed on our side. The pause is at least minPause.
func (g *gate) backOff(now time.Time, trial bool, minPause time.Duration) {
	if !g.backoff.active() {
		g.backoff.since = now
	} else if !trial {
		return
	}
	g.backoff.pause = max(min(2*g.backoff.pause, maxBackoff), minBackoff, minPause)
	// The jitter keeps the lanes of one outage from retrying together.
	g.backoff.until = now.Add(g.backoff.pause - rand.N(g.backoff.pause/4))
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// earliest ignores a zero time.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
