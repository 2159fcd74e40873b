package sender

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func usualPolicy() policy {
	return policy{endpoint: &endpoint.Endpoint{}, rules: profile.Builtin().Default(), concurrency: 32}
}

func usualGate() *gate {
	g := &gate{}
	g.apply(usualPolicy(), noon)
	return g
}

func TestTheGateGivesTheFirstOfItsReasons(t *testing.T) {
	t.Parallel()
	g, later, inFlight := usualGate(), noon.Add(time.Minute), 0
	require.Equal(t, open, g.check(noon, inFlight).state)
	for _, c := range []struct {
		shut  func()
		state gateState
		timed bool
	}{
		{func() { inFlight = 32 }, atConcurrency, false},
		{func() { g.nextStart = later }, rateLimited, true},
		{func() { g.grace = heldGrace(); g.grace.nextTrial = later }, failing, true},
		{func() { g.backOff(noon, false, 0) }, ourFault, true},
		{func() { g.health.RetryAfterEnd = later }, retryAfter, true},
		{func() { g.endpoint.PausedAt = noon }, paused, false},
		{func() { g.endpoint = nil }, paused, false},
	} {
		c.shut()
		w := g.check(noon, inFlight)
		assert.Equal(t, c.state, w.state)
		assert.Equal(t, c.timed, w.until.After(noon), "state %d", c.state)
	}
}

func TestAHoldLetsOneRequestThroughAtATime(t *testing.T) {
	t.Parallel()
	for state, hold := range map[gateState]func(*gate){
		failing:  func(g *gate) { g.grace = heldGrace() },
		ourFault: func(g *gate) { g.backOff(noon, false, 0) },
	} {
		g, due := usualGate(), noon.Add(time.Second)
		assert.False(t, g.pass(noon))
		hold(g)
		require.Equal(t, open, g.check(due, 0).state)
		assert.True(t, g.pass(due))
		assert.Equal(t, state, g.check(due.Add(time.Hour), 1).state)
	}
}

func TestOnlyTrialsLengthenTheBackoff(t *testing.T) {
	t.Parallel()
	g := usualGate()
	for range 32 {
		g.backOff(noon, false, 0)
	}
	assert.Equal(t, minBackoff, g.backoff.pause)
	for range 32 {
		g.backOff(noon, true, 0)
	}
	assert.Equal(t, maxBackoff, g.backoff.pause)
	g.backOff(noon, true, time.Minute)
	assert.Equal(t, time.Minute, g.backoff.pause)
}

func TestAnEditOfTheProfileOrTheRateLimitAppliesAtOnce(t *testing.T) {
	t.Parallel()
	g, before, after := &gate{}, usualPolicy(), usualPolicy()
	before.interval, before.rules = 10*time.Second, &profile.Profile{}
	g.apply(before, noon)
	g.pass(noon)
	require.Equal(t, rateLimited, g.check(noon.Add(time.Second), 0).state)

	after.endpoint.Revision++
	g.apply(after, noon)
	assert.Equal(t, open, g.check(noon, 0).state)
	assert.Equal(t, after.rules.GracePeriod, g.grace.period)
}

func TestAnEditBringsTheTrialForwardAndEnableEndsTheHold(t *testing.T) {
	t.Parallel()
	g, changed := usualGate(), usualPolicy()
	g.grace = heldGrace()
	g.grace.nextTrial = noon.Add(time.Minute)
	g.apply(changed, noon)
	require.Equal(t, failing, g.check(noon, 0).state)

	changed.endpoint = &endpoint.Endpoint{Revision: 2}
	g.apply(changed, noon)
	assert.Equal(t, open, g.check(noon, 0).state)
	assert.Equal(t, failing, g.hold())

	changed.health.Epoch++
	g.apply(changed, noon)
	assert.Equal(t, open, g.hold())
	assert.False(t, g.grace.delivering)
}
