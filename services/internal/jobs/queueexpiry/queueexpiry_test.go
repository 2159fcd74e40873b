package queueexpiry

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func configFor(b *kafkatest.Broker, s *store.Store) Config {
	return Config{Kafka: b.Writer, KeyQueue: s.KeyQueue, Endpoints: s.Endpoints, MaxAge: Day, Log: b.Log}
}

func TestOnlyWhatWillNeverBeSentEnds(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		b, now := kafkatest.Fake(t), time.Now()
		old, recent := now.Add(-2*Day), now.Add(-time.Minute)
		ordered, pull, deleted := CreateOrdered(t, s, endpoint.HTTP), CreateOrdered(t, s, endpoint.Pull), CreateOrdered(t, s, endpoint.HTTP)
		listener := NewEndpoint(notice.Tenant, now)
		listener.EventTypes = endpoint.Subscription{notice.DeliveryFailed}
		require.NoError(t, AddEndpoint(t.Context(), s.Endpoints, listener))
		add := func(e *endpoint.Endpoint, key string, since, dueAt time.Time) keyqueue.Row {
			return Enqueue(t, s, e, OrderedDelivery(e, key, since), dueAt)
		}
		want := map[string]delivery.Reason{add(deleted, "k", recent, now.Add(Day)).DeliveryID: delivery.EndpointDeleted}
		for range sqldb.MaxInList + 5 {
			want[add(ordered, "stalled", old, old).DeliveryID] = delivery.WaitedTooLong
		}
		want[add(pull, "leased", old, now.Add(time.Minute)).DeliveryID] = delivery.WaitedTooLong
		kept := []string{add(ordered, "stalled", recent, recent).DeliveryID, add(pull, "leased", recent, recent).DeliveryID}
		kept = append(kept, add(ordered, "retrying", old, now.Add(time.Hour)).DeliveryID, add(ordered, "retrying", old, old).DeliveryID)
		first := add(ordered, "moving", old, old)
		kept = append(kept, add(ordered, "moving", old, old).DeliveryID)
		require.NoError(t, s.KeyQueue.End(t.Context(), first))
		DeleteEndpoint(t, s, deleted, now)

		require.NoError(t, configFor(b, s).runOnce(t.Context(), now))
		assert.ElementsMatch(t, kept, QueuedIDs(t, s))
		logged := map[string]delivery.Reason{}
		for _, record := range b.Read(t, b.Prefix.Log(), len(want)) {
			var entry hookferryv1.LogEntry
			require.NoError(t, proto.Unmarshal(record.Value, &entry))
			logged[entry.GetDeliveries()[0].GetId()] = entry.GetDeliveries()[0].GetReason()
		}
		assert.Equal(t, want, logged)
		assert.Contains(t, string(b.Read(t, b.Prefix.Events(), len(want)-1)[0].Value), notice.DeliveryFailed)
		queues, err := s.KeyQueue.Ages(t.Context(), "", 10)
		require.NoError(t, err)
		assert.Len(t, queues, 2, "nothing is left of the deleted endpoint")

		require.NoError(t, configFor(b, s).runOnce(t.Context(), now.Add(3*Day)))
		queues, err = s.KeyQueue.Ages(t.Context(), "", 10)
		require.NoError(t, err)
		assert.Empty(t, queues, "in the end all has expired, and is forgotten")
	})
}

func TestARowStaysUntilItsEndIsLogged(t *testing.T) {
	b, s, old := kafkatest.Fake(t), SQLite(t), time.Now().Add(-2*Day)
	e := CreateOrdered(t, s, endpoint.HTTP)
	row := Enqueue(t, s, e, OrderedDelivery(e, "k", old), old)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	b.Fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		stop()
		return nil, nil, false
	})
	require.ErrorIs(t, configFor(b, s).runOnce(ctx, time.Now()), context.Canceled)
	assert.Equal(t, []string{row.DeliveryID}, QueuedIDs(t, s))
}
