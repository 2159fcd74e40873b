package redis

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestTheTenthFailureInARowDisables(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		assert.Equal(t, health.State{}, read(t, board))
		assert.Equal(t, health.State{Failures: 9, FailingSince: noon}, apply(t, board, failures(9, 0)...))
		assert.Equal(t, health.State{}, apply(t, board, Delivered(shop, 0)))
		assert.False(t, apply(t, board, failures(9, 0)...).Disabled())

		tenth := failure()
		tenth.At = noon.Add(1234 * time.Millisecond)
		off := endpoint.Switch{DisabledReason: endpoint.TooManyFailures, DisabledAt: tenth.At}
		assert.Equal(t, health.State{Switch: off, Failures: 10, FailingSince: noon}, apply(t, board, Failed(shop, 0, tenth)))
		assert.Equal(t, off, apply(t, board, Delivered(shop, 0)).Switch, "a late success does not enable")
	})
}

// The script repeats Threshold.Met, so that counting and disabling are one step.
func TestTheScriptAgreesWithTheProfile(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		rapid.Check(t, func(rt *rapid.T) {
			require.NoError(rt, board.Forget(t.Context(), shop))
			threshold := profile.Threshold{
				Failures: rapid.IntRange(0, 4).Draw(rt, "failures"),
				Duration: rapid.SampledFrom([]time.Duration{0, time.Millisecond, 120 * time.Hour}).Draw(rt, "duration"),
			}
			moments := rapid.SampledFrom([]time.Duration{-time.Second, 0, time.Millisecond, 120*time.Hour - time.Millisecond, 120 * time.Hour})
			times := rapid.SliceOfN(moments, 1, 6).Draw(rt, "times")
			changes := make([]Change, len(times))
			for i, after := range times {
				f := failure()
				f.At, f.Threshold = noon.Add(after), threshold
				changes[i] = Failed(shop, 0, f)
			}
			states, err := board.Apply(t.Context(), changes...)
			require.NoError(rt, err)

			var met bool
			for i, state := range states {
				met = met || threshold.Met(i+1, times[i]-times[0])
				require.Equal(rt, met, state.Disabled(), "failure %d", i+1)
			}
		})
	})
}

func TestADisablingStatusDisablesAtOnceAndTheFirstReasonStays(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		gone := failure()
		gone.Disables = true
		off := endpoint.Switch{DisabledReason: endpoint.DisablingStatus, DisabledAt: noon}
		assert.Equal(t, off, apply(t, board, Failed(shop, 0, gone)).Switch)
		assert.Equal(t, off, apply(t, board, failures(10, 0)...).Switch)
	})
}

func TestOutcomesFromBeforeEnableDoNotCount(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		require.True(t, apply(t, board, failures(10, 0)...).Disabled())
		assert.Equal(t, health.State{Switch: firstEpoch}, apply(t, board, Switched(shop, firstEpoch)))

		lateDisable := Switched(shop, endpoint.Switch{DisabledReason: endpoint.Manual, DisabledAt: noon})
		assert.Equal(t, health.State{Switch: firstEpoch}, apply(t, board, append(failures(10, 0), lateDisable)...))
		assert.Equal(t, 2, apply(t, board, append(failures(2, firstEpoch.Epoch), Delivered(shop, 0))...).Failures)
	})
}

func TestADisableThatCrossedTheLastFailureTakesOver(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		manual := endpoint.Switch{DisabledReason: endpoint.Manual, DisabledAt: noon}
		apply(t, board, append(failures(10, 0), Switched(shop, manual))...)
		assert.Equal(t, manual, apply(t, board, failures(1, 0)...).Switch)
	})
}

func TestAnOutcomeCarriesAnEnableThatRedisMissed(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		apply(t, board, failures(10, 0)...)
		assert.Equal(t, health.State{Switch: firstEpoch, Failures: 1, FailingSince: noon}, apply(t, board, failures(1, firstEpoch.Epoch)...))
	})
}

func TestARepeatedAttemptCountsOnce(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		f := failure()
		assert.Equal(t, 1, apply(t, board, Failed(shop, 0, f), Failed(shop, 0, f)).Failures)

		// A retry is claimed each time that its record is read.
		f.Number = 2
		for range 2 {
			granted, err := board.Claim(t.Context(), Claim{Attempt: f.Attempt})
			require.NoError(t, err)
			assert.Equal(t, []bool{true}, granted)
			assert.Equal(t, 2, apply(t, board, Failed(shop, 0, f)).Failures)
		}
	})
}

func TestConcurrentFailuresAreAllCounted(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		var senders sync.WaitGroup
		for _, change := range failures(10, 0) {
			senders.Go(func() {
				_, err := board.Apply(t.Context(), change)
				assert.NoError(t, err)
			})
		}
		senders.Wait()
		state := read(t, board)
		assert.Equal(t, 10, state.Failures)
		assert.True(t, state.Disabled())
	})
}

func TestTheLongestHoldStaysUntilEnable(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		long, short := failure(), failure()
		long.HeldUntil, short.HeldUntil = noon.Add(time.Hour), noon.Add(time.Minute)
		assert.Equal(t, long.HeldUntil, apply(t, board, Failed(shop, 0, long), Failed(shop, 0, short), Delivered(shop, 0)).HeldUntil)
		assert.Zero(t, apply(t, board, Switched(shop, firstEpoch)).HeldUntil)
	})
}

func TestTheFirstRecordToClaimAnAttemptKeepsIt(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		second, third := Attempt{"dlv_1", 2}, Attempt{"dlv_1", 3}
		claims := []Claim{{second, 0, 7, 0}, {second, 0, 8, 0}, {second, 1, 7, 0}, {second, 0, 7, 0}, {third, 0, 8, 0}, {Attempt{"dlv_2", 2}, 0, 9, 0}}
		for range 2 {
			granted, err := board.Claim(t.Context(), claims...)
			require.NoError(t, err)
			assert.Equal(t, []bool{true, false, false, true, true, true}, granted)
			apply(t, board, Failed(shop, 0, Failure{Attempt: second, At: noon}))
		}
	})
}

func TestRedisDoesNotGrow(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		_, err := board.Claim(t.Context(), Claim{Attempt: Attempt{"dlv_1", 2}})
		require.NoError(t, err)
		apply(t, board, Failed(shop, 0, failure()), Delivered(shop, 0))
		require.NoError(t, board.Forget(t.Context(), shop))

		keys, err := board.client.Keys(t.Context(), board.entries+"*").Result()
		require.NoError(t, err)
		require.Len(t, keys, 2)
		for _, key := range keys {
			assert.Positive(t, board.client.TTL(t.Context(), key).Val(), key)
		}
	})
}

func TestEndpointsAreCountedApart(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		apply(t, board, append(failures(2, 0), Failed("ep_other", 0, failure()))...)
		states, err := board.Read(t.Context(), "ep_other", "ep_unknown", shop)
		require.NoError(t, err)
		assert.Equal(t, []health.State{{Failures: 1, FailingSince: noon}, {}, {Failures: 2, FailingSince: noon}}, states)
	})
}

func TestABadURLIsRefusedWithoutQuotingItsPassword(t *testing.T) {
	_, err := Open("redis://:hunter2@127.0.0.1:port", "test")
	require.ErrorContains(t, err, "--redis-url must be like")
	assert.NotContains(t, err.Error(), "hunter2")
}
