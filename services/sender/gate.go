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
	// After a fault of ours, a lane tries again at pauses that double from firstBackoff to longestBackoff.
	firstBackoff   = 50 * time.Millisecond
	longestBackoff = 2 * time.Second
)

// policy is what an endpoint's settings and health allow just now.
type policy struct {
	// endpoint is nil while it is unknown, or if it is deleted.
	endpoint *endpoint.Endpoint
	rules    *profile.Profile
	health   health.State

	concurrency int
	// interval is the time between starts that its rate limit asks for.
	interval time.Duration
	// skipReason, if set, ends every job without a request.
	skipReason delivery.Reason
	// cancellations end the jobs that they cover.
	cancellations delivery.Cancellations
}

// gateState says whether a request may start, or else why not. Of several reasons, the first here is given.
type gateState int

const (
	open gateState = iota
	// paused includes an endpoint that SQL has not yet told us of.
	paused
	retryAfter
	// ourFault lets one request at a time find out whether the fault has passed.
	ourFault
	// failing lets one trial at a time through, as the grace period says.
	failing
	rateLimited
	atConcurrency
)

// isHold reports whether the sender holds the lane back of its own accord.
func (s gateState) isHold() bool { return s == ourFault || s == failing }

// wait is a gate's answer.
type wait struct {
	state gateState
	// until is when to ask again. It is zero if only a change or the end of a request can open the gate.
	until time.Time
	// expected is about how long traffic will stand still.
	expected time.Duration
}

// gate decides when an endpoint's next request may start. Every request passes it, repeats too.
type gate struct {
	policy
	grace grace
	// nextStart is when the rate limit allows the next request.
	nextStart time.Time
	backoff   faultBackoff
	// inTrial says that the one request which a hold allows is under way.
	inTrial bool
}

// faultBackoff paces a lane whose requests fail for a fault of ours. It is zero otherwise.
type faultBackoff struct {
	since, until time.Time
	pause        time.Duration
}

func (b faultBackoff) active() bool { return b.pause > 0 }

// apply takes the endpoint's present policy.
func (g *gate) apply(p policy, now time.Time) {
	switch {
	case p.endpoint == nil:
	case g.endpoint == nil || p.health.Epoch != g.health.Epoch,
		// Redis could not be asked when the lane was made.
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
	case now.Before(g.health.HeldUntil):
		return wait{retryAfter, g.health.HeldUntil, g.health.HeldUntil.Sub(now)}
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

// holdUntil expects a hold to last as long again as it has.
func (g *gate) holdUntil(state gateState, since, next, now time.Time) wait {
	w := wait{state: state, expected: max(now.Sub(since), next.Sub(now))}
	if !g.inTrial {
		w.until = next
	}
	return w
}

// hold is the hold in force, between trials and during them, or open if there is none.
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

// pass lets a request through an open gate, and reports whether it is a hold's one trial.
func (g *gate) pass(now time.Time) (trial bool) {
	// Timers fire once a tick, so a start may make up for that much lateness.
	g.nextStart = latest(g.nextStart, now.Add(-2*tick)).Add(g.interval)
	g.inTrial = g.inTrial || g.hold().isHold()
	return g.hold().isHold()
}

// backOff follows a request that failed for a fault of ours. The pause is at least leastPause.
func (g *gate) backOff(now time.Time, trial bool, leastPause time.Duration) {
	if !g.backoff.active() {
		g.backoff.since = now
	} else if !trial {
		return
	}
	g.backoff.pause = max(min(2*g.backoff.pause, longestBackoff), firstBackoff, leastPause)
	// The jitter spreads the lanes that one outage took.
	g.backoff.until = now.Add(g.backoff.pause - rand.N(g.backoff.pause/4))
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
