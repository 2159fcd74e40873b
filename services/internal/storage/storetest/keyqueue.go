package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// CreateOrdered stores an ordered endpoint of the tenant acme, on the partition 1.
func CreateOrdered(t *testing.T, s *store.Store, kind endpoint.Kind) *endpoint.Endpoint {
	t.Helper()
	e := NewEndpoint("acme", time.Now())
	e.Kind, e.Ordered, e.Partition = kind, true, 1
	require.NoError(t, AddEndpoint(t.Context(), s.Endpoints, e))
	return e
}

// OrderedDelivery makes the first attempt of a new event that has an ordering key.
func OrderedDelivery(e *endpoint.Endpoint, key string, at time.Time) *hookferryv1.Delivery {
	event := NewEvent(e.Tenant, at)
	event.OrderingKey = key
	return &hookferryv1.Delivery{Id: ids.Delivery.New(at), EndpointId: e.ID, EventRef: event.Ref, Event: event.Event, Attempt: 1, Ordered: true}
}

// Enqueue adds a delivery to e's key queue, where it has waited since its creation.
func Enqueue(t *testing.T, s *store.Store, e *endpoint.Endpoint, d *hookferryv1.Delivery, dueAt time.Time) keyqueue.Row {
	t.Helper()
	record, err := proto.Marshal(d)
	require.NoError(t, err)
	row := keyqueue.Row{DeliveryID: d.GetId(), EndpointID: e.ID, KeyID: keyqueue.KeyOf(d), DueAt: dueAt, Attempt: d.GetAttempt(), Record: record}
	row.Since, _ = ids.Delivery.Time(d.GetId())
	partition := e.Partition
	if e.Kind == endpoint.Pull {
		partition = keyqueue.Pulled
	}
	_, err = s.KeyQueue.Apply(t.Context(), keyqueue.Changes{Add: []keyqueue.Row{row}, Partitions: map[string]int32{e.ID: partition}})
	require.NoError(t, err)
	return row
}

// QueuedIDs lists the deliveries of all key queues.
func QueuedIDs(t *testing.T, s *store.Store) (deliveryIDs []string) {
	t.Helper()
	require.NoError(t, s.KeyQueue.EachDeliveryID(t.Context(), func(id string) { deliveryIDs = append(deliveryIDs, id) }))
	return deliveryIDs
}
