package sender

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// graceState says how an endpoint's failures are treated. docs/architecture.md draws the transitions.
type graceState int

const (
	// counting is the plain rule: every failure counts.
	counting graceState = iota
	// inGrace has had a burst of failures, which cannot disable the endpoint yet.
	inGrace
	// graceOver is the plain rule again, with no new grace period before a success.
	graceOver
)

const (
	// burst is how many different deliveries must fail in a row to begin a grace period.
	burst = 3
	// An endpoint that often fails now and then is fed until its run of failures is as unlikely as this.
	unlikelyStreak = 1e-5
	// maxFailureRate is the highest share of failures that is put up with in that way.
	maxFailureRate = 0.2
	// failureRateWindow is about how many attempts that share is taken over.
	failureRateWindow = 200
	// longestTrialGap matters only to grace periods of over ten minutes.
	longestTrialGap = 5 * time.Minute
)

// trialTimes count from the start of the grace period. Each is under three times the one before
// and 5 s, which bounds how long a recovery goes unnoticed. There are six, so that with the
// burst they make nine failures, and the trial at the end of two minutes is the tenth.
var trialTimes = []time.Duration{0, 250 * time.Millisecond, 1500 * time.Millisecond, 6 * time.Second, 20 * time.Second, 55 * time.Second}

// grace is a circuit breaker. It keeps a short outage from using up a busy endpoint's failure count at once.
type grace struct {
	state  graceState
	period time.Duration
	// delivering says that the endpoint is known to have delivered since it was created or enabled.
	delivering bool

	// streak counts the failures since the last success, and failed has the first few of their deliveries.
	streak int
	failed []string
	// attempts and failures are the recent ones, leaving out outages.
	attempts, failures int

	// since is when the grace period began.
	since, nextTrial time.Time
	// extendedAt is set from a fault of ours until the next attempt.
	extendedAt time.Time
}

// resumeGrace goes on with a grace period that an earlier owner of the lane began.
func resumeGrace(rules *profile.Profile, known health.State, now time.Time) grace {
	g := grace{period: rules.GracePeriod}
	if g.period > 0 && !known.GraceSince.IsZero() {
		g.state, g.delivering, g.streak, g.since = graceOver, true, known.Failures+burst, known.GraceSince
		if known.InGrace(rules, now) {
			g.state = inGrace
		}
	}
	return g
}

// holds reports whether only trials may start.
func (g *grace) holds() bool { return g.state == inGrace && g.streak >= g.tolerance() }

// tolerance is the run of failures at which the endpoint is no longer fed.
func (g *grace) tolerance() int {
	// The added successes keep a few attempts from saying much.
	share := min(float64(g.failures)/float64(g.attempts+20), maxFailureRate)
	return max(int(math.Ceil(math.Log(unlikelyStreak)/math.Log(share))), burst)
}

// flaky reports whether failures are usual for the endpoint.
func (g *grace) flaky() bool { return g.tolerance() > burst }

func (g *grace) succeeded() {
	if g.streak > 0 && g.streak <= g.tolerance()+1 {
		g.attempts, g.failures = g.attempts+g.streak, g.failures+g.streak
	}
	if g.attempts++; g.attempts > failureRateWindow {
		g.attempts, g.failures = g.attempts/2, g.failures/2
	}
	*g = grace{period: g.period, delivering: true, attempts: g.attempts, failures: g.failures}
}

// failure is a failed attempt, as the grace period sees it.
type failure struct {
	deliveryID string
	startedAt  time.Time
	trial      bool
}

// fail says how the failure counts.
func (g *grace) fail(f failure, now time.Time) redis.Counting {
	g.streak, g.extendedAt = g.streak+1, time.Time{}
	switch {
	case g.state == counting:
		if len(g.failed) < burst && !slices.Contains(g.failed, f.deliveryID) {
			g.failed = append(g.failed, f.deliveryID)
		}
		if len(g.failed) < burst || !g.delivering || g.period == 0 {
			return redis.Counts
		}
		g.state, g.since, g.nextTrial = inGrace, now, now
	case !f.trial && !f.startedAt.After(g.since):
		// It was under way when the endpoint went down.
		return redis.DoesNotCount
	case g.state == graceOver, f.startedAt.Sub(g.since) >= g.period:
		g.state = graceOver
		return redis.Counts
	case f.trial:
		g.nextTrial = g.since.Add(min(trialAfter(f.startedAt.Sub(g.since)), g.period))
	}
	return redis.CountsBelowThreshold
}

// extend keeps the time that a fault of ours has taken out of the grace period, given when the
// request began that met the fault. It reports whether there is a period to extend.
func (g *grace) extend(requestedAt, now time.Time) bool {
	if g.state != inGrace {
		return false
	}
	g.since = g.since.Add(now.Sub(latest(cmp.Or(g.extendedAt, requestedAt), g.since)))
	g.extendedAt = now
	return true
}

func trialAfter(elapsed time.Duration) time.Duration {
	if next := slices.IndexFunc(trialTimes, func(at time.Duration) bool { return at > elapsed }); next >= 0 {
		return trialTimes[next]
	}
	return elapsed + min(elapsed*3/2, longestTrialGap)
}
