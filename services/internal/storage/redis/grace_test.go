package redis

import (
	"log/slog"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

func failureInGrace(counting Counting) Change {
	f := failure()
	f.Counting, f.GraceSince = counting, noon.Add(time.Second)
	return Failed(shop, 0, f)
}

func TestFailuresInAGracePeriodStopShortOfTheThreshold(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		apply(t, board, failures(2, 0)...)
		assert.Equal(t, 2, apply(t, board, failureInGrace(DoesNotCount)).Failures)
		for range 20 {
			apply(t, board, failureInGrace(CountsBelowThreshold))
		}
		assert.Equal(t, health.State{Failures: 9, FailingSince: noon, GraceSince: noon.Add(time.Second)}, read(t, board))
		assert.True(t, apply(t, board, failureInGrace(Counts)).Disabled())
	})
}

func TestAGracePeriodEndsWithItsFailures(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		apply(t, board, failureInGrace(Counts), Delivered(shop, 0))
		assert.Zero(t, apply(t, board, failures(1, 0)...).GraceSince)

		require.NotZero(t, apply(t, board, failureInGrace(Counts)).GraceSince)
		// A release without grace periods has had a success and a failure since.
		require.NoError(t, board.client.HSet(t.Context(), board.entries, shop, "0 1 1772366999000 0 0 ").Err())
		assert.Zero(t, read(t, board).GraceSince)

		require.NoError(t, board.Forget(t.Context(), shop))
		assert.Zero(t, board.client.HLen(t.Context(), board.entries).Val())
	})
}

func TestSendersReportsAddUpAndRunOut(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		ctx := t.Context()
		require.NoError(t, board.ReportHolds(ctx, "one", Holds{Failing: 1, Unreachable: 10, Causes: []OutageCause{ResolverDown}}))
		require.NoError(t, board.ReportHolds(ctx, "two", Holds{Failing: 2, Causes: []OutageCause{NoAnswers, ResolverDown}}))
		require.NoError(t, board.client.HSet(ctx, board.holdsKey(), "dead", `{"failing": 100, "until": "2020-01-01T00:00:00Z"}`).Err())
		holds, err := board.Holds(ctx)
		require.NoError(t, err)
		assert.Equal(t, Holds{Failing: 3, Unreachable: 10, Causes: []OutageCause{NoAnswers, ResolverDown}}, holds)
		assert.ElementsMatch(t, []string{"one", "two"}, board.client.HKeys(ctx, board.holdsKey()).Val())

		require.NoError(t, board.MarkUnreachable(ctx, []string{shop, "ep_back"}, nil))
		require.NoError(t, board.MarkUnreachable(ctx, nil, []string{"ep_back"}))
		unreachable, err := board.Unreachable(ctx, shop, "ep_back")
		require.NoError(t, err)
		assert.Equal(t, map[string]bool{shop: true, "ep_back": false}, unreachable)
	})
}

func TestTheTrackerForgetsWhatItNoLongerNeeds(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, board *Store) {
		tracker := NewTracker(board, slog.New(slog.DiscardHandler))
		tracker.Refresh(t.Context(), []*endpoint.Endpoint{{ID: "ep_idle"}, {ID: "ep_waiting"}, {ID: "ep_busy"}})
		held := failure()
		held.HeldUntil = time.Now().Add(time.Hour)
		tracker.Record(t.Context(), Failed("ep_held", 0, held))
		for range 2 {
			tracker.State(&endpoint.Endpoint{ID: "ep_busy"})
			tracker.Prune(map[string]bool{"ep_waiting": true})
		}
		assert.ElementsMatch(t, []string{"ep_waiting", "ep_busy", "ep_held"}, slices.Collect(maps.Keys(tracker.known)))
	})
}
