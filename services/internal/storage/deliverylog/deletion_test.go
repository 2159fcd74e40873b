package deliverylog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestEraseRemovesOneTenantsPast(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		after := Noon.Add(time.Second)
		erased, other, reused := NewEvent("acme", Noon), NewEvent("globex", Noon), NewEvent("acme", after)
		ofOther, ofReused := NewState(Noon, Pending), NewState(after, Pending)
		ofOther.EndpointId, ofReused.EndpointId, reused.Type = ids.Endpoint.New(Noon), ids.Endpoint.New(after), "order.new"
		ofErased := timed(Attempted(NewState(Noon, Pending), 1, Delivered), Noon, time.Second)
		Project(t, log, erased.First(ofErased), other.First(ofOther), reused.First(ofReused))
		rollups := func() []deliverylog.Rollup {
			found, err := log.Rollups(t.Context(), []string{SomeEndpoint}, time.Hour, Noon, after)
			require.NoError(t, err)
			return found
		}
		require.Len(t, rollups(), 1)

		deleted := []*endpoint.Endpoint{{ID: SomeEndpoint, Tenant: "acme", DeletedAt: Noon}}
		require.NoError(t, log.Erase(t.Context(), storage.Erasure{Tenant: "acme", At: Noon}, deleted))

		assert.Equal(t, []string{ofReused.GetId()}, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 10))
		assert.Equal(t, []string{ofOther.GetId()}, ListAll(t, log, deliverylog.Filter{Tenant: "globex"}, 10))
		assert.Equal(t, []string{"order.new"}, eventTypes(t, log, 10))
		assert.Empty(t, rollups())
		_, err := log.Payload(t.Context(), erased.Ref)
		assert.ErrorIs(t, err, storage.ErrNotFound)
	})
}

func TestFailPendingEndsOnlyThatEndpointsPendingDeliveries(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		done, elsewhere := NewState(Noon, Delivered), NewState(Noon, Pending)
		elsewhere.EndpointId = ids.Endpoint.New(Noon)
		pending := make([]*hookferryv1.DeliveryState, MoreThanAChunk)
		for i := range pending {
			pending[i] = NewState(Noon, Pending)
		}
		e := NewEvent("acme", Noon)
		Project(t, log, e.First(done, elsewhere), e.Update(pending...))

		require.NoError(t, log.FailPending(t.Context(), &endpoint.Endpoint{ID: SomeEndpoint, Tenant: "acme", DeletedAt: Noon}))

		stillPending := deliverylog.Filter{Tenant: "acme", Statuses: []hookferryv1.DeliveryStatus{Pending}}
		assert.Equal(t, []string{elsewhere.GetId()}, ListAll(t, log, stillPending, 250))
		assert.Equal(t, Delivered, ReadDelivery(t, log, "acme", done.GetId()).State.GetStatus())
		ended := ReadDelivery(t, log, "acme", pending[0].GetId()).State
		assert.Equal(t, Failed, ended.GetStatus())
		assert.Equal(t, hookferryv1.DeliveryReason_DELIVERY_REASON_ENDPOINT_DELETED, ended.GetReason())
	})
}
