package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestTombstonesArePrunedOnceNothingNeedsThem(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, migrated := t.Context(), time.Now()
		live, ancient := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		logged, recent := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		DeleteEndpoint(t, s, ancient, migrated.Add(-100*Day))
		DeleteEndpoint(t, s, logged, migrated.Add(-100*Day))
		DeleteEndpoint(t, s, recent, migrated.Add(30*Day))
		Project(t, s.Log, OfType("order.paid", logged.ID, Noon, Delivered))
		require.NoError(t, s.Incidents.Wake(ctx, []string{ancient.ID}))
		leftAfter := func(days time.Duration) (endpointIDs []string) {
			require.NoError(t, s.PruneTombstones(ctx, migrated.Add(days*Day)))
			all, err := s.Endpoints.ChangedAfter(ctx, 0, 10)
			require.NoError(t, err)
			for _, e := range all {
				endpointIDs = append(endpointIDs, e.ID)
			}
			return endpointIDs
		}

		assert.Len(t, leftAfter(30), 4, "binaries from before the migration may still run")
		assert.Equal(t, []string{live.ID, logged.ID, recent.ID}, leftAfter(40))
		assert.Equal(t, []string{live.ID, logged.ID}, leftAfter(70))
		due, err := s.Incidents.Due(ctx, migrated, 10)
		require.NoError(t, err)
		assert.Empty(t, due)
	})
}

func TestOnlyRecentlyDeletedEndpointsHaveTheirPendingDeliveriesFailed(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		deleted, live := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		Project(t, s.Log, OfType("order.paid", deleted.ID, Noon, Pending), OfType("order.paid", live.ID, Noon, Pending))
		DeleteEndpoint(t, s, deleted, Noon)
		pending := deliverylog.Filter{Tenant: "acme", Statuses: []hookferryv1.DeliveryStatus{Pending}}

		require.NoError(t, s.FailPendingOfDeleted(t.Context(), Noon.Add(time.Second)))
		assert.Len(t, ListAll(t, s.Log, pending, 10), 2, "the deletion is older than asked for")
		require.NoError(t, s.FailPendingOfDeleted(t.Context(), Noon))
		assert.Len(t, ListAll(t, s.Log, pending, 10), 1)
	})
}
