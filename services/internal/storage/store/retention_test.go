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

func TestTombstonesLeaveOnceNothingNeedsThem(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, migrated := t.Context(), time.Now()
		live, ancient, logged, recent := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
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

func TestDeletionFailsOnlyThatEndpointsPendingDeliveries(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		gone, alive := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		stateOf := func(endpointID string, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
			state := NewState(Noon, status)
			state.EndpointId = endpointID
			return state
		}
		done, spared := stateOf(gone.ID, Delivered), stateOf(alive.ID, Pending)
		doomed := make([]*hookferryv1.DeliveryState, MoreThanAChunk)
		for i := range doomed {
			doomed[i] = stateOf(gone.ID, Pending)
		}
		e := NewEvent("acme", Noon)
		Project(t, s.Log, e.First(done, spared), e.Update(doomed...))
		DeleteEndpoint(t, s, gone, Noon)

		require.NoError(t, s.FailPendingOfDeleted(t.Context(), Noon.Add(time.Second)))
		assert.Equal(t, Pending, ReadDelivery(t, s.Log, "acme", doomed[0].GetId()).State.GetStatus(), "the deletion is older than asked for")

		require.NoError(t, s.FailPendingOfDeleted(t.Context(), Noon))
		stillPending := deliverylog.Filter{Tenant: "acme", Statuses: []hookferryv1.DeliveryStatus{Pending}}
		assert.Equal(t, []string{spared.GetId()}, ListAll(t, s.Log, stillPending, 250))
		assert.Equal(t, Delivered, ReadDelivery(t, s.Log, "acme", done.GetId()).State.GetStatus())
		ended := ReadDelivery(t, s.Log, "acme", doomed[0].GetId()).State
		assert.Equal(t, Failed, ended.GetStatus())
		assert.Equal(t, hookferryv1.DeliveryReason_DELIVERY_REASON_ENDPOINT_DELETED, ended.GetReason())
	})
}
