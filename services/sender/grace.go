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

// graceState says how an endpoint's failures are treated. docs/develop/sender.md draws the transitions.
type graceState int

const (
	// counting is the normal state: every failure counts towards disabling the endpoint.
	counting graceState = iota
	// inGrace follows a burst of failures. Failures cannot disable the endpoint until the period ends.
	inGrace
	// graceOver counts every failure again. No new grace period begins before a success.
	graceOver
)

const (
	// burst is how many different deliveries must fail in a row to begin a grace period.
	burst = 3
	// unlikelyStreak is a probability. An endpoint that often fails is held only once its streak of failures is this unlikely
	// at its usual failure rate.
	unlikelyStreak = 1e-5
	// maxFailureRate caps that usual failure rate.
	maxFailureRate = 0.2
	// failureRateWindow is about how many attempts the rate is measured over.
	failureRateWindow = 200
)

// grace is a circuit breaker. It keeps a short outage from using up a busy endpoint's failure count at once.
type grace struct {
	state  graceState
	period time.Duration
	// delivering says that the endpoint is known to have delivered since it was created or enabled.
	delivering bool

	// streak counts the failures since the last success. failed has the first few distinct delivery ids among them.
	streak int
	failed []string
	// attempts and failures give the usual failure rate. They leave out streaks long enough to be outages.
	attempts, failures int

	// since is when the grace period began.
	since, nextTrial time.Time
	// extendedAt is when extend last ran. The next attempt clears it.
	extendedAt time.Time
}

// resumeGrace continues a grace period that the partition's previous owner began.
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

// tolerance is the streak of failures at which the lane is held.
func (g *grace) tolerance() int {
	// The 20 assumed successes keep a small sample from giving a high rate.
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

// fail records a failed attempt, and returns how it counts towards disabling the endpoint.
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
		// The request was already in flight when the endpoint went down.
		return redis.DoesNotCount
	case g.state == graceOver, f.startedAt.Sub(g.since) >= g.period:
		g.state = graceOver
		return redis.Counts
	case f.trial:
		g.nextTrial = g.since.Add(min(profile.NextTrial(f.startedAt.Sub(g.since)), g.period))
	}
	return redis.CountsBelowThreshold
}

// extend lengthens the grace period by the time lost to a fault on our side. requestedAt is when the affected request began. It
// returns false if the endpoint is not in a grace period.
func (g *grace) extend(requestedAt, now time.Time) bool {
	if g.state != inGrace {
		return false
	}
	g.since = g.since.Add(now.Sub(latest(cmp.Or(g.extendedAt, requestedAt), g.since)))
	g.extendedAt = now
	return true
}
