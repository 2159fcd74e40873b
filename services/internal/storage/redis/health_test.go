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
	onEveryRedis(t, func(t *testing.T, store *Store) {
		assert.Equal(t, health.State{}, read(t, store))
		assert.Equal(t, health.State{Failures: 9, FailingSince: noon}, apply(t, store, failures(9, 0)...))
		assert.Equal(t, health.State{}, apply(t, store, Delivered(shop, 0)))
		assert.False(t, apply(t, store, failures(9, 0)...).Disabled())

		tenth := failure()
		tenth.At = noon.Add(1234 * time.Millisecond)
		off := endpoint.DisabledState{DisabledReason: endpoint.TooManyFailures, DisabledAt: tenth.At}
		assert.Equal(t, health.State{DisabledState: off, Failures: 10, FailingSince: noon}, apply(t, store, Failed(shop, 0, tenth)))
		assert.Equal(t, off, apply(t, store, Delivered(shop, 0)).DisabledState, "a late success does not enable")
	})
}

// The script repeats Threshold.Met, so that counting and disabling are one step.
func TestTheScriptAgreesWithTheProfile(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		rapid.Check(t, func(rt *rapid.T) {
			require.NoError(rt, store.Forget(t.Context(), shop))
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
			states, err := store.Apply(t.Context(), changes...)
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
	onEveryRedis(t, func(t *testing.T, store *Store) {
		gone := failure()
		gone.Disables = true
		off := endpoint.DisabledState{DisabledReason: endpoint.DisablingStatus, DisabledAt: noon}
		assert.Equal(t, off, apply(t, store, Failed(shop, 0, gone)).DisabledState)
		assert.Equal(t, off, apply(t, store, failures(10, 0)...).DisabledState)
	})
}

func TestOutcomesFromBeforeEnableDoNotCount(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		require.True(t, apply(t, store, failures(10, 0)...).Disabled())
		assert.Equal(t, health.State{DisabledState: firstEpoch}, apply(t, store, DisabledStateChanged(shop, firstEpoch)))

		lateDisable := DisabledStateChanged(shop, endpoint.DisabledState{DisabledReason: endpoint.Manual, DisabledAt: noon})
		assert.Equal(t, health.State{DisabledState: firstEpoch}, apply(t, store, append(failures(10, 0), lateDisable)...))
		assert.Equal(t, 2, apply(t, store, append(failures(2, firstEpoch.Epoch), Delivered(shop, 0))...).Failures)
	})
}

func TestADisableThatCrossedTheLastFailureTakesOver(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		manual := endpoint.DisabledState{DisabledReason: endpoint.Manual, DisabledAt: noon}
		apply(t, store, append(failures(10, 0), DisabledStateChanged(shop, manual))...)
		assert.Equal(t, manual, apply(t, store, failures(1, 0)...).DisabledState)
	})
}

func TestAnOutcomeCarriesAnEnableThatRedisMissed(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		apply(t, store, failures(10, 0)...)
		assert.Equal(t, health.State{DisabledState: firstEpoch, Failures: 1, FailingSince: noon}, apply(t, store, failures(1, firstEpoch.Epoch)...))
	})
}

func TestARepeatedAttemptCountsOnce(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		f := failure()
		assert.Equal(t, 1, apply(t, store, Failed(shop, 0, f), Failed(shop, 0, f)).Failures)

		// A retry is claimed each time that its record is read.
		f.Number = 2
		for range 2 {
			granted, err := store.Claim(t.Context(), Claim{Attempt: f.Attempt})
			require.NoError(t, err)
			assert.Equal(t, []bool{true}, granted)
			assert.Equal(t, 2, apply(t, store, Failed(shop, 0, f)).Failures)
		}
	})
}

func TestConcurrentFailuresAreAllCounted(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		var senders sync.WaitGroup
		for _, change := range failures(10, 0) {
			senders.Go(func() {
				_, err := store.Apply(t.Context(), change)
				assert.NoError(t, err)
			})
		}
		senders.Wait()
		state := read(t, store)
		assert.Equal(t, 10, state.Failures)
		assert.True(t, state.Disabled())
	})
}

func TestTheLongestHoldStaysUntilEnable(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		long, short := failure(), failure()
		long.RetryAfterEnd, short.RetryAfterEnd = noon.Add(time.Hour), noon.Add(time.Minute)
		assert.Equal(t, long.RetryAfterEnd, apply(t, store, Failed(shop, 0, long), Failed(shop, 0, short), Delivered(shop, 0)).RetryAfterEnd)
		assert.Zero(t, apply(t, store, DisabledStateChanged(shop, firstEpoch)).RetryAfterEnd)
	})
}

func TestTheFirstRecordToClaimAnAttemptKeepsIt(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		second, third := Attempt{"dlv_1", 2}, Attempt{"dlv_1", 3}
		claims := []Claim{{second, 0, 7, 0}, {second, 0, 8, 0}, {second, 1, 7, 0}, {second, 0, 7, 0}, {third, 0, 8, 0}, {Attempt{"dlv_2", 2}, 0, 9, 0}}
		for range 2 {
			granted, err := store.Claim(t.Context(), claims...)
			require.NoError(t, err)
			assert.Equal(t, []bool{true, false, false, true, true, true}, granted)
			apply(t, store, Failed(shop, 0, Failure{Attempt: second, At: noon}))
		}
	})
}

func TestRedisDoesNotGrow(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		_, err := store.Claim(t.Context(), Claim{Attempt: Attempt{"dlv_1", 2}})
		require.NoError(t, err)
		apply(t, store, Failed(shop, 0, failure()), Delivered(shop, 0))
		require.NoError(t, store.Forget(t.Context(), shop))

		keys, err := store.client.Keys(t.Context(), store.healthKey+"*").Result()
		require.NoError(t, err)
		require.Len(t, keys, 2)
		for _, key := range keys {
			assert.Positive(t, store.client.TTL(t.Context(), key).Val(), key)
		}
	})
}

func TestEndpointsAreCountedApart(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		apply(t, store, append(failures(2, 0), Failed("ep_other", 0, failure()))...)
		states, err := store.Read(t.Context(), "ep_other", "ep_unknown", shop)
		require.NoError(t, err)
		assert.Equal(t, []health.State{{Failures: 1, FailingSince: noon}, {}, {Failures: 2, FailingSince: noon}}, states)
	})
}

func failureInGrace(counting Counting) Change {
	f := failure()
	f.Counting, f.GraceSince = counting, noon.Add(time.Second)
	return Failed(shop, 0, f)
}

func TestFailuresInAGracePeriodStopShortOfTheThreshold(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		apply(t, store, failures(2, 0)...)
		assert.Equal(t, 2, apply(t, store, failureInGrace(DoesNotCount)).Failures)
		for range 20 {
			apply(t, store, failureInGrace(CountsBelowThreshold))
		}
		assert.Equal(t, health.State{Failures: 9, FailingSince: noon, GraceSince: noon.Add(time.Second)}, read(t, store))
		assert.True(t, apply(t, store, failureInGrace(Counts)).Disabled())
	})
}

func TestTheLatestGracePeriodCoversEveryLane(t *testing.T) {
	for name, ownGraceSince := range map[string]time.Time{"without a period": {}, "with an earlier period": noon.Add(-time.Hour)} {
		t.Run(name, func(t *testing.T) {
			onEveryRedis(t, func(t *testing.T, store *Store) {
				began := apply(t, store, failureInGrace(CountsBelowThreshold)).GraceSince
				failInOtherLane := func(elapsed time.Duration) health.State {
					f := failure()
					f.At, f.GraceSince, f.GracePeriod = began.Add(elapsed), ownGraceSince, time.Minute
					return apply(t, store, Failed(shop, 0, f))
				}
				for range 20 {
					require.False(t, failInOtherLane(time.Minute-time.Millisecond).Disabled())
				}
				assert.Equal(t, began, read(t, store).GraceSince)
				assert.True(t, failInOtherLane(time.Minute).Disabled())
			})
		})
	}
}

func TestAGracePeriodEndsWithItsFailures(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		apply(t, store, failureInGrace(Counts), Delivered(shop, 0))
		assert.Zero(t, apply(t, store, failures(1, 0)...).GraceSince)

		require.NotZero(t, apply(t, store, failureInGrace(Counts)).GraceSince)
		// A release without grace periods has had a success and a failure since.
		require.NoError(t, store.client.HSet(t.Context(), store.healthKey, shop, "0 1 1772366999000 0 0 ").Err())
		assert.Zero(t, read(t, store).GraceSince)

		require.NoError(t, store.Forget(t.Context(), shop))
		assert.Zero(t, store.client.HLen(t.Context(), store.healthKey).Val())
	})
}
