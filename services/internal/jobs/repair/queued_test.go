package repair_test

import (
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func (f fixture) log(t *testing.T, d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) {
	t.Helper()
	storetest.Project(t, f.Store.Log, storetest.Event{Event: d.GetEvent(), Ref: d.GetEventRef()}.First(state))
}

func TestACancellationFreesTheKeysOfItsDeliveries(t *testing.T) {
	f, now := newFixture(t), time.Now()
	e := storetest.CreateOrdered(t, f.Store, endpoint.HTTP)
	interrupted, bad, later := storetest.OrderedDelivery(e, "k", now.Add(-3*time.Hour)), storetest.OrderedDelivery(e, "k", now.Add(-2*time.Hour)),
		storetest.OrderedDelivery(e, "k", now.Add(-time.Minute))
	for _, d := range []*hookferryv1.Delivery{interrupted, bad, later} {
		f.log(t, d, delivery.Queued(d))
		storetest.Enqueue(t, f.Store, e, d, now.Add(time.Hour))
	}
	storetest.Project(t, f.Store.Log, delivery.CancelledEntry(interrupted))
	kafkatest.Start(t, f.work)
	f.waitForText(t, f.start(t, controldb.RepairRequest{Kind: controldb.RepairCancel, Since: now.Add(-4 * time.Hour), Until: now.Add(-time.Hour)}), "completed")
	assert.Equal(t, []string{later.GetId()}, storetest.QueuedIDs(t, f.Store))
}

func TestARequeueKeepsTheOrderAndCopiesNoQueuedDelivery(t *testing.T) {
	f, now := newFixture(t), time.Now()
	e := storetest.CreateOrdered(t, f.Store, endpoint.HTTP)
	queued, retrying, behind := storetest.OrderedDelivery(e, "other", now.Add(-3*time.Hour)), storetest.OrderedDelivery(e, "k", now.Add(-2*time.Hour)),
		storetest.OrderedDelivery(e, "k", now.Add(-time.Hour))
	storetest.Enqueue(t, f.Store, e, queued, now)
	notDue := storetest.Attempted(delivery.Queued(retrying), 1, delivery.Pending)
	notDue.NextAttemptAt = timestamppb.New(now.Add(time.Hour))
	f.log(t, queued, delivery.Queued(queued))
	f.log(t, retrying, notDue)
	f.log(t, behind, delivery.Queued(behind))
	claims, err := redis.Open("redis://"+miniredis.RunT(t).Addr(), "test")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, claims.Close()) })
	f.redis = claims
	kafkatest.Start(t, f.work)
	f.start(t, controldb.RepairRequest{Kind: controldb.RepairRequeue})

	for i, record := range f.broker.Read(t, f.Kafka.Prefix.Deliveries(), 2) {
		d, err := topics.DecodeDelivery(record.Value)
		require.NoError(t, err)
		assert.Equal(t, []string{retrying.GetId(), behind.GetId()}[i], d.GetId())
		assert.True(t, d.GetOrdered())
		assert.Equal(t, "k", d.GetEvent().GetOrderingKey())
		assert.Equal(t, e.Partition, record.Partition)
	}
}
