package redis

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// afterCommand is a goredis.Hook that runs when a command has returned.
type afterCommand func(goredis.Cmder)

func (afterCommand) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (afterCommand) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return next
}

func (after afterCommand) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, command goredis.Cmder) error {
		defer after(command)
		return next(ctx, command)
	}
}

func awaitQueued(t *testing.T, tracker *Tracker, count int) {
	t.Helper()
	assert.Eventually(t, func() bool {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		return tracker.queued >= count
	}, time.Minute, time.Millisecond)
}

func TestHealthyTrafficWritesNothing(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		tracker := track(t, store, &endpoint.Endpoint{ID: shop})
		record(t, tracker, Failed(shop, 0, failure()), Delivered(shop, 0))

		var commands []string
		store.client.AddHook(afterCommand(func(command goredis.Cmder) { commands = append(commands, command.Name()) }))
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{{ID: shop}, {ID: "ep_other"}})
		record(t, tracker, slices.Repeat([]Change{Delivered(shop, 0), Delivered("ep_other", 0)}, 50)...)
		assert.Empty(t, tracker.Claim(t.Context(), nil))
		assert.Equal(t, []string{"hmget"}, commands)
	})
}

func TestScatteredFailuresDisableNothing(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		// All of this happens in one poll, so the tracker is never refreshed.
		tracker := track(t, store, &endpoint.Endpoint{ID: shop})
		for range 30 {
			record(t, tracker, failures(1, 0)...)
			record(t, tracker, slices.Repeat([]Change{Delivered(shop, 0)}, 49)...)
		}
		assert.Equal(t, health.State{}, read(t, store))
	})
}

func TestASuccessResetsTheCountOfThePreviousOwner(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop}
		tracker := track(t, store, e)
		record(t, track(t, store, e), failures(9, 0)...)

		tracker.Refresh(t.Context(), []*endpoint.Endpoint{e})
		record(t, tracker, Delivered(shop, 0))
		assert.Zero(t, read(t, store).Failures)
	})
}

func TestAReadThatAFailureOvertookDoesNotSkipTheNextSuccess(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop}
		tracker := track(t, store, e)
		var attempts sync.WaitGroup
		var failing, succeeding sync.Once
		store.client.AddHook(afterCommand(func(command goredis.Cmder) {
			// The failure finishes once the read has found a count of 0, and the
			// success while that failure is being written.
			if command.Name() == "hmget" {
				failing.Do(func() {
					attempts.Go(func() { record(t, tracker, failures(1, 0)...) })
					awaitQueued(t, tracker, 1)
				})
			} else {
				succeeding.Do(func() {
					attempts.Go(func() { record(t, tracker, Delivered(shop, 0)) })
					awaitQueued(t, tracker, 2)
				})
			}
		}))
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{e})
		attempts.Wait()
		assert.Zero(t, read(t, store).Failures)
	})
}

func TestBatchedOutcomesKeepTheOrderInWhichTheyFinished(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop}
		tracker := track(t, store, e)
		var attempts sync.WaitGroup
		// As if a slow call were under way.
		tracker.callMu.Lock()
		for i, change := range slices.Concat(failures(9, 0), []Change{Delivered(shop, 0)}, failures(8, 0)) {
			attempts.Go(func() { record(t, tracker, change) })
			awaitQueued(t, tracker, i+1)
		}
		tracker.callMu.Unlock()
		attempts.Wait()

		assert.Equal(t, health.State{Failures: 8, FailingSince: noon}, read(t, store))
		assert.Equal(t, read(t, store), tracker.State(e))
	})
}

func TestEnableHoldsAsSoonAsEitherStoreHasIt(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop}
		tracker := track(t, store, e)
		record(t, tracker, failures(10, 0)...)
		require.True(t, tracker.State(e).Disabled(), "with no refresh")

		enabledInSQL := &endpoint.Endpoint{ID: shop, DisabledState: firstEpoch}
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{enabledInSQL})
		record(t, tracker, failures(1, 0)...)
		assert.Equal(t, health.State{DisabledState: firstEpoch}, tracker.State(enabledInSQL))

		apply(t, store, DisabledStateChanged(shop, firstEpoch))
		staleInSQL := &endpoint.Endpoint{ID: shop, DisabledState: endpoint.DisabledState{DisabledReason: endpoint.Manual}}
		assert.Equal(t, health.State{DisabledState: firstEpoch}, track(t, store, staleInSQL).State(staleInSQL))
	})
}

func TestAnEmptiedRedisGetsTheDisabledStateBack(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop, DisabledState: firstEpoch}
		tracker := track(t, store, e)
		record(t, tracker, failures(10, firstEpoch.Epoch)...)
		off := health.State{DisabledState: tracker.State(e).DisabledState}
		require.True(t, off.Disabled())

		empty(t, store)
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{e})
		assert.Equal(t, off, read(t, store), "from memory, before SQL has the disabled state")

		empty(t, store)
		saved := &endpoint.Endpoint{ID: shop, DisabledState: off.DisabledState}
		assert.Equal(t, off, track(t, store, saved).State(saved))
		assert.Equal(t, off, read(t, store), "from SQL")
	})
}

func TestClaimsKeepTheirOrderAcrossScriptCalls(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		claims := make([]Claim, maxScriptBatch+1)
		for i := range claims {
			claims[i] = Claim{Attempt: Attempt{"dlv_1", int32(i % maxScriptBatch)}, Offset: int64(i)}
		}
		granted := track(t, store, &endpoint.Endpoint{ID: shop}).Claim(t.Context(), claims)
		assert.Equal(t, append(slices.Repeat([]bool{true}, maxScriptBatch), false), granted)
	})
}

func TestAttemptsThatDrainAfterAStopAreStillCounted(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		e := &endpoint.Endpoint{ID: shop}
		tracker := track(t, store, e)
		stopped, stop := context.WithCancel(t.Context())
		stop()

		tracker.Refresh(stopped, []*endpoint.Endpoint{e})
		tracker.Claim(stopped, []Claim{{}})
		tracker.Record(stopped, Failed(shop, 0, failure()))
		assert.Equal(t, 1, read(t, store).Failures)
	})
}

func TestAnOutageOfRedis(t *testing.T) {
	server := miniredis.RunT(t)
	store := open(t, "redis://"+server.Addr())
	flaky, dead := &endpoint.Endpoint{ID: shop}, &endpoint.Endpoint{ID: "ep_dead"}
	tracker := track(t, store, flaky)
	gone := failure()
	gone.Disables = true
	record(t, tracker, append(failures(9, 0), Failed(dead.ID, 0, gone))...)

	server.SetError("ERR out of order")
	held := failure()
	held.RetryAfterEnd = noon.Add(time.Hour)
	record(t, tracker, Failed(shop, 0, held), Delivered(shop, 0))
	tracker.Reconnect(t.Context())
	tracker.Refresh(t.Context(), []*endpoint.Endpoint{flaky, dead})
	assert.False(t, tracker.State(flaky).Disabled())
	assert.True(t, tracker.State(dead).Disabled(), "the last known state applies")
	assert.Equal(t, []bool{true, true}, tracker.Claim(t.Context(), []Claim{{Offset: 1}, {Offset: 2}}), "without Redis, send")

	server.SetError("")
	tracker.Reconnect(t.Context())
	record(t, tracker, failures(1, 0)...)
	assert.Equal(t, health.State{Failures: 1, FailingSince: noon, RetryAfterEnd: held.RetryAfterEnd}, tracker.State(flaky),
		"the success and the hold that came meanwhile are not forgotten")
}

func TestTheTrackerForgetsWhatItNoLongerNeeds(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		tracker := NewTracker(store, slog.New(slog.DiscardHandler))
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{{ID: "ep_idle"}, {ID: "ep_waiting"}, {ID: "ep_busy"}})
		held := failure()
		held.RetryAfterEnd = time.Now().Add(time.Hour)
		tracker.Record(t.Context(), Failed("ep_held", 0, held))
		for range 2 {
			tracker.State(&endpoint.Endpoint{ID: "ep_busy"})
			tracker.Prune(map[string]bool{"ep_waiting": true})
		}
		assert.ElementsMatch(t, []string{"ep_waiting", "ep_busy", "ep_held"}, slices.Collect(maps.Keys(tracker.known)))
	})
}

func (t *Tracker) Record(ctx context.Context, change Change) { t.Await(ctx, t.Queue(change)) }
