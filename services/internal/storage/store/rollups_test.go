package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func timed(state *hookferryv1.DeliveryState, at time.Time, took time.Duration) *hookferryv1.DeliveryState {
	state.Attempt.StartedAt, state.Attempt.DurationMs = timestamppb.New(at), took.Milliseconds()
	return state
}

func TestRollupsCountEachAttemptOnceInAnyOrder(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rapid.Check(t, func(t *rapid.T) {
			endpointID := ids.Endpoint.New(noon)
			want := map[time.Duration]map[time.Time]store.Tally{time.Minute: {}, time.Hour: {}}
			var entries []*hookferryv1.LogEntry
			for range rapid.IntRange(1, 4).Draw(t, "deliveries") {
				e, queued := newEvent("acme", noon), newState(noon, pending)
				queued.EndpointId = endpointID
				entries = append(entries, e.first(queued))
				for number := range rapid.Int32Range(1, 3).Draw(t, "attempts") {
					at := noon.Add(time.Duration(rapid.IntRange(-90, 90).Draw(t, "second")) * time.Second)
					took := time.Duration(rapid.IntRange(0, 900).Draw(t, "took")) * time.Millisecond
					status, one := pending, store.Tally{Failed: 1, Duration: took, MaxDuration: took}
					if rapid.Bool().Draw(t, "delivered") {
						status, one.Delivered, one.Failed = delivered, 1, 0
					}
					entries = append(entries, e.update(timed(attempted(queued, number+1, status), at, took)))
					for span, byStart := range want {
						byStart[at.Truncate(span)] = byStart[at.Truncate(span)].Plus(one)
					}
				}
			}

			twice := rapid.Permutation(slices.Concat(entries, entries)).Draw(t, "order")
			for batch := range slices.Chunk(twice, rapid.IntRange(1, len(twice)).Draw(t, "batch")) {
				require.NoError(t, s.Project(t.Context(), batch))
			}

			for span, byStart := range want {
				rollups, err := s.Rollups(t.Context(), []string{endpointID}, span, noon.Add(-time.Hour), noon.Add(time.Hour))
				require.NoError(t, err)
				got := map[time.Time]store.Tally{}
				for _, rollup := range rollups {
					got[rollup.Start] = rollup.Tally
				}
				require.Equal(t, byStart, got)
			}
		})
	})
}

func TestRollupsLeaveOutTestsAndExpire(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		states := make([]*hookferryv1.DeliveryState, 3)
		for i := range states {
			states[i] = timed(attempted(newState(noon, pending), 1, delivered), noon, time.Duration(i+1)*time.Second)
		}
		states[2].Test = true
		project(t, s, newEvent("acme", noon).first(states...))
		atNoon := func(span time.Duration) []store.Rollup {
			rollups, err := s.Rollups(t.Context(), []string{someEndpoint}, span, noon, noon)
			require.NoError(t, err)
			return rollups
		}
		want := []store.Rollup{{EndpointID: someEndpoint, Start: noon, Tally: store.Tally{Delivered: 2, Duration: 3 * time.Second, MaxDuration: 2 * time.Second}}}
		assert.Equal(t, want, atNoon(time.Minute))

		require.NoError(t, s.Expire(t.Context(), noon.Add(30*day), day))
		assert.Empty(t, atNoon(time.Minute))
		assert.Equal(t, want, atNoon(time.Hour), "the month's chart outlives a short log")
		require.NoError(t, s.Expire(t.Context(), noon.Add(33*day), day))
		assert.Empty(t, atNoon(time.Hour))
	})
}
