package fanout

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func startOn(t *testing.T, b *kafkatest.Broker, s *store.Store) (stop func()) {
	return kafkatest.Start(t, func(ctx context.Context) error {
		return Run(ctx, Config{Kafka: b.Writer, Positions: s.Sources, EndpointCache: endpointcache.New(s), Drain: time.Second, Log: b.Log})
	})
}

func subscribeAndPublish(t *testing.T, b *kafkatest.Broker, s *store.Store) {
	t.Helper()
	require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: "acme"}))
	require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events(), Value: []byte(`{"tenant": "acme", "type": "order.paid", "data": 1}`)}))
}

func recordsOf(b *kafkatest.Broker, topic string) (records int64) {
	for _, partition := range b.Fake.PartitionInfos(topic) {
		records += partition.HighWatermark
	}
	return records
}

func TestAnEventThatIsReadAgainMakesTheSameDelivery(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		s := storetest.SQLite(t)
		subscribeAndPublish(t, b, s)
		for range 2 {
			stop := startOn(t, b, s)
			time.Sleep(5 * time.Second)
			stop()
			_, err := b.Admin().DeleteGroup(t.Context(), b.Prefix.Group(topics.Fanout))
			require.NoError(t, err)
		}
		deliveries := b.Read(t, b.Prefix.Deliveries(), 2)
		assert.Equal(t, deliveries[0].Value, deliveries[1].Value)
	})
}

func TestPendingIsLoggedOnlyOnceTheDeliveryIsAcknowledged(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		limitDeliveries := func(bytes string) {
			_, err := b.Admin().AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}, b.Prefix.Deliveries())
			require.NoError(t, err)
		}
		s := storetest.SQLite(t)
		limitDeliveries("1")
		subscribeAndPublish(t, b, s)
		startOn(t, b, s)
		time.Sleep(5 * time.Second)
		assert.Zero(t, recordsOf(b, b.Prefix.Log()))

		limitDeliveries("1000000")
		time.Sleep(5 * time.Second)
		assert.EqualValues(t, 1, recordsOf(b, b.Prefix.Log()))
	})
}

func TestFanOutWaitsForAnEndpointCacheThatItCannotRefresh(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		s := storetest.SQLite(t)
		subscribeAndPublish(t, b, s)
		down, err := store.OpenSQLite(t.TempDir()+"/down.db", false)
		require.NoError(t, err)
		require.NoError(t, down.Close())
		stop := startOn(t, b, down)
		time.Sleep(5 * time.Second)
		stop()
		assert.Zero(t, recordsOf(b, b.Prefix.Log()), "the event is not logged as unmatched")

		startOn(t, b, s)
		time.Sleep(5 * time.Second)
		assert.EqualValues(t, 1, recordsOf(b, b.Prefix.Deliveries()))
	})
}
