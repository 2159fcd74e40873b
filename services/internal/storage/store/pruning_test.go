package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func eventTypes(t *testing.T, s *store.Store, limit int) []string {
	t.Helper()
	types, err := s.EventTypes(t.Context(), "acme", limit)
	require.NoError(t, err)
	return types
}

// ofType is the entry of an event with one delivery.
func ofType(eventType, endpointID string, at time.Time, status hookferryv1.DeliveryStatus) *hookferryv1.LogEntry {
	e, state := newEvent("acme", at), newState(at, status)
	e.Type, state.EndpointId = eventType, endpointID
	return e.first(state)
}

func TestStreamsLeaveWithTheirLastDelivery(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		later := noon.Add(keep + 2*day)
		entries := []*hookferryv1.LogEntry{
			ofType("a.waiting", someEndpoint, noon, pending),
			ofType("z.recent", someEndpoint, later, delivered), ofType("z.recent", ids.Endpoint.New(noon), later, failed),
		}
		for i := range moreThanAChunk {
			entries = append(entries, ofType(fmt.Sprint("old.", i), someEndpoint, noon, delivered))
		}
		project(t, s, entries...)
		require.NoError(t, s.PruneStreams(t.Context()))
		assert.Len(t, eventTypes(t, s, 2*moreThanAChunk), moreThanAChunk+2)
		assert.Equal(t, []string{"a.waiting", "old.0"}, eventTypes(t, s, 2))

		require.NoError(t, s.Expire(t.Context(), later, keep))
		require.NoError(t, s.PruneStreams(t.Context()))
		assert.Equal(t, []string{"a.waiting", "z.recent"}, eventTypes(t, s, 10))
		assert.Len(t, listAll(t, s, store.DeliveryFilter{Tenant: "acme", EndpointID: someEndpoint}, 10), 2)
	})
}

func TestTombstonesLeaveOnceNothingNeedsThem(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, migrated := t.Context(), time.Now()
		live, ancient, logged, recent := create(t, s, "acme", noon), create(t, s, "acme", noon), create(t, s, "acme", noon), create(t, s, "acme", noon)
		remove(t, s, ancient, migrated.Add(-100*day))
		remove(t, s, logged, migrated.Add(-100*day))
		remove(t, s, recent, migrated.Add(30*day))
		project(t, s, ofType("order.paid", logged.ID, noon, delivered))
		require.NoError(t, s.WakeIncidents(ctx, []string{ancient.ID}))
		leftAfter := func(days time.Duration) (endpointIDs []string) {
			require.NoError(t, s.PruneTombstones(ctx, migrated.Add(days*day)))
			all, err := s.EndpointsChangedAfter(ctx, 0, 10)
			require.NoError(t, err)
			for _, e := range all {
				endpointIDs = append(endpointIDs, e.ID)
			}
			return endpointIDs
		}

		assert.Len(t, leftAfter(30), 4, "binaries from before the migration may still run")
		assert.Equal(t, []string{live.ID, logged.ID, recent.ID}, leftAfter(40))
		assert.Equal(t, []string{live.ID, logged.ID}, leftAfter(70))
		due, err := s.DueIncidents(ctx, migrated, 10)
		require.NoError(t, err)
		assert.Empty(t, due)
	})
}
