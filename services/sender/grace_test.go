package sender

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

func deliveringGrace(period time.Duration) grace {
	g := grace{period: period}
	g.succeeded()
	return g
}

func (g *grace) failBurst() {
	for i := range burst {
		g.fail(failure{deliveryID: strconv.Itoa(i), startedAt: noon}, noon)
	}
}

func heldGrace() grace {
	g := deliveringGrace(2 * time.Minute)
	g.failBurst()
	return g
}

func TestGraceTransitions(t *testing.T) {
	t.Parallel()
	g := deliveringGrace(2 * time.Minute)
	for i, step := range []struct {
		failure
		counting redis.Counting
		state    graceState
	}{
		{failure{"a", noon, false}, redis.Counts, counting},
		{failure{"b", noon, false}, redis.Counts, counting},
		{failure{"a", noon, false}, redis.Counts, counting},
		{failure{"c", noon, false}, redis.CountsBelowThreshold, inGrace},
		{failure{"d", noon, false}, redis.DoesNotCount, inGrace},
		{failure{"e", noon.Add(119 * time.Second), true}, redis.CountsBelowThreshold, inGrace},
		{failure{"f", noon.Add(120 * time.Second), true}, redis.Counts, graceOver},
		{failure{"g", noon.Add(121 * time.Second), false}, redis.Counts, graceOver},
	} {
		assert.Equal(t, step.counting, g.fail(step.failure, step.startedAt), "failure %d", i+1)
		assert.Equal(t, step.state, g.state, "failure %d", i+1)
		assert.Equal(t, step.state == inGrace, g.holds(), "failure %d", i+1)
	}
	g.succeeded()
	assert.Equal(t, counting, g.state)
	g.failBurst()
	assert.True(t, g.holds(), "a success earns a new grace period")
}

func TestThereIsNoGraceWithoutADeliveryOrAPeriod(t *testing.T) {
	t.Parallel()
	for _, g := range []grace{{period: time.Minute}, deliveringGrace(0)} {
		for i := range 20 {
			require.Equal(t, redis.Counts, g.fail(failure{deliveryID: strconv.Itoa(i), startedAt: noon}, noon))
			require.False(t, g.holds())
		}
	}
}

func TestARecoveryIsNoticedWithinThreeTimesTheOutageAndFiveSeconds(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		millis := func(label string, most int64) time.Duration {
			return time.Duration(rapid.Int64Range(1, most).Draw(t, label)) * time.Millisecond
		}
		g := deliveringGrace(millis("period", 3_600_000))
		outage, responseTime := millis("outage", 600_000), millis("response time", 1000)
		g.failBurst()
		now := noon
		for g.holds() {
			if now = latest(now, g.nextTrial); now.Sub(noon) >= outage {
				break
			}
			counting := g.fail(failure{"trial", now, true}, now.Add(responseTime))
			require.Equal(t, now.Sub(noon) >= g.period, counting == redis.Counts, "only the last trial may disable")
			now = now.Add(responseTime)
		}
		require.LessOrEqual(t, now.Sub(noon), 3*outage+5*time.Second)
	})
}

func TestScatteredFailuresHoldNothingBackNoticeably(t *testing.T) {
	t.Parallel()
	const attempts, interval = 1_000_000, time.Millisecond
	for _, share := range []float64{0.01, 0.05, 0.2} {
		random, g := rand.New(rand.NewPCG(1, 2)), deliveringGrace(2*time.Minute)
		now, held := noon, time.Duration(0)
		for i := range attempts {
			trial := g.holds()
			if now = now.Add(interval); trial && g.nextTrial.After(now) {
				now, held = g.nextTrial, held+g.nextTrial.Sub(now)
			}
			if random.Float64() < share {
				g.fail(failure{strconv.Itoa(i), now, trial}, now)
			} else {
				g.succeeded()
			}
		}
		assert.Less(t, held, attempts*interval/200, "with %v failing", share)
	}
}

func TestOurOwnFaultTakesNoTimeFromTheGracePeriod(t *testing.T) {
	t.Parallel()
	g := heldGrace()
	began := noon.Add(time.Minute)
	for _, lasted := range []time.Duration{time.Second, time.Second, time.Hour} {
		require.True(t, g.extend(began, began.Add(lasted)))
	}
	assert.Equal(t, noon.Add(time.Hour), g.since)
}

func TestANewOwnerGoesOnWithTheGracePeriod(t *testing.T) {
	t.Parallel()
	rules, known := usualPolicy().rules, health.State{Failures: 9, GraceSince: noon}
	g := resumeGrace(rules, known, noon.Add(time.Minute))
	require.True(t, g.holds())
	assert.Equal(t, redis.CountsBelowThreshold, g.fail(failure{"a", noon.Add(time.Minute), true}, noon.Add(time.Minute)))
	assert.Equal(t, noon.Add(rules.GracePeriod), g.nextTrial)
	assert.Equal(t, graceOver, resumeGrace(rules, known, noon.Add(time.Hour)).state)
}
