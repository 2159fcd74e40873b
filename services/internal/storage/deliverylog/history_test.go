package deliverylog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestHistoryHasAnEventAndItsNewestDeliveries(t *testing.T) {
	storetest.OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		e, unmatched := storetest.NewEvent("acme", storetest.Noon), storetest.NewEvent("globex", storetest.Noon)
		e.SearchKeys, e.OrderingKey, e.PayloadVersion, e.Data, unmatched.Id = []string{"1042"}, "order-1042", "v2", []byte(`{"total": 19.90}`), e.Id
		first, later := storetest.NewState(storetest.Noon, storetest.Pending), storetest.NewState(storetest.Noon.Add(2*storetest.Day), storetest.Pending)
		storetest.Project(t, log, e.First(first), e.Update(storetest.Attempted(first, 1, storetest.Failed), later), unmatched.First())

		h, err := log.History(t.Context(), e.Ref, 10)
		require.NoError(t, err)
		storetest.RequireSame(t, e.Event, h.Event)
		require.Len(t, h.Deliveries, 2)
		assert.EqualValues(t, 500, h.Deliveries[1].State.GetAttempt().GetResponse().GetStatus())
		h, err = log.History(t.Context(), e.Ref, 1)
		require.NoError(t, err)
		require.Len(t, h.Deliveries, 1)
		assert.Equal(t, later.GetId(), h.Deliveries[0].State.GetId())

		require.NoError(t, log.RemovePayloads(t.Context(), "globex", []string{unmatched.Ref}))
		h, err = log.History(t.Context(), unmatched.Ref, 10)
		require.NoError(t, err)
		assert.True(t, h.PayloadRemoved)
		assert.Empty(t, h.Event.GetData())
		assert.Empty(t, h.Deliveries)
		_, err = log.History(t.Context(), ids.Ref.New(storetest.Noon), 10)
		require.ErrorIs(t, err, storage.ErrNotFound)

		refs := func(tenant string, limit int) (found []string) {
			publications, err := log.Publications(t.Context(), e.Id, tenant, limit)
			require.NoError(t, err)
			for _, p := range publications {
				found = append(found, p.Ref)
			}
			return found
		}
		assert.ElementsMatch(t, []string{e.Ref, unmatched.Ref}, refs("", 10))
		assert.Equal(t, []string{unmatched.Ref}, refs("globex", 10))
		assert.Len(t, refs("", 1), 1)
		assert.Empty(t, refs("initech", 10))
	})
}

func TestADeliveryByHandIsMissedKeptAndRebuiltLikeAReplay(t *testing.T) {
	storetest.OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		e, sentAt := storetest.NewEvent("acme", storetest.Noon), storetest.Noon.Add(20*storetest.Day)
		sent := delivery.NewByHand(ids.Delivery.New(sentAt), storetest.SomeEndpoint, e.Ref, e.Event)
		missed := deliverylog.Filter{Tenant: "acme", EndpointID: storetest.SomeEndpoint, Missed: true}
		// The event's own entry is left out, as in a rebuild after it has expired from the log topic.
		storetest.Project(t, log, sent.Entry)
		assert.Empty(t, storetest.ListAll(t, log, missed, 10))
		storetest.Project(t, log, delivery.LogEntry(sent.Delivery, delivery.EndWithoutAttempt(sent.Delivery, delivery.WaitedTooLong).State))

		_, err := log.Expire(t.Context(), sentAt.Add(storetest.Retention-2*time.Hour), storetest.Retention)
		require.NoError(t, err)
		assert.Equal(t, []string{sent.Delivery.GetId()}, storetest.ListAll(t, log, missed, 10))
		h, err := log.History(t.Context(), e.Ref, 10)
		require.NoError(t, err, "the delivery keeps its older event")
		assert.Equal(t, e.Data, h.Event.GetData())
		require.Len(t, h.Deliveries, 1)
		assert.True(t, h.Deliveries[0].SentByHand())
		assert.Empty(t, h.Deliveries[0].Original())
	})
}
