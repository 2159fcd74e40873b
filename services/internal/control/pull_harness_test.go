package control

import (
	"context"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

const pullSecret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIHRlc3Qh"

// pullHarness is one replica, and a consumer of one pull endpoint.
type pullHarness struct {
	*Pulls
	t        *testing.T
	config   Config
	broker   *kafkatest.Broker
	server   *miniredis.Miniredis
	consumer Consumer
}

func withPulls(t *testing.T, test func(*testing.T, *pullHarness)) {
	t.Parallel()
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		h := &pullHarness{t: t, broker: kafkatest.Fake(t), server: miniredis.RunT(t)}
		redisStore, err := redis.Open("redis://"+h.server.Addr(), "test")
		require.NoError(t, err)
		t.Cleanup(func() { _ = redisStore.Close() })
		keys, err := vault.New("an-encryption-key-of-at-least-32-characters")
		require.NoError(t, err)
		h.config = Config{Kafka: h.broker.Writer, Store: s, Redis: redisStore, Vault: keys, Profiles: profile.Builtin(), Log: h.broker.Log}
		h.Pulls = New(h.config).Pulls
		h.consumer = h.newConsumer("token")
		test(t, h)
	})
}

func (h *pullHarness) newConsumer(token string) Consumer {
	e := &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: "acme", Kind: endpoint.Pull, Profile: "localoy"}
	h.setToken(e, token)
	require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.config.Store.Endpoints, e))
	c, err := h.Authenticate(h.t.Context(), e.ID, token)
	require.NoError(h.t, err)
	return c
}

func (h *pullHarness) setToken(e *endpoint.Endpoint, token string) {
	sealed, err := h.config.Vault.Seal(e.ID, credentials.Credentials{Secret: pullSecret, PullToken: token})
	require.NoError(h.t, err)
	e.Credentials = sealed
}

func (h *pullHarness) edit(change func(*endpoint.Endpoint)) {
	_, err := h.config.Store.Endpoints.Update(h.t.Context(), "acme", h.consumer.EndpointID, func(e *endpoint.Endpoint) error {
		change(e)
		return nil
	})
	require.NoError(h.t, err)
}

// add queues a delivery for each event id, as a sender does. An empty key is outside the order.
func (h *pullHarness) add(key, data string, eventIDs ...string) {
	if key != "" {
		h.edit(func(e *endpoint.Endpoint) { e.Ordered = true })
	}
	var changes keyqueue.Changes
	at := time.Now().Add(-time.Second)
	for _, id := range eventIDs {
		d := &hookferryv1.Delivery{
			Id: ids.Delivery.New(at), EndpointId: h.consumer.EndpointID, EventRef: ids.Ref.New(at), Attempt: 1, Ordered: key != "",
			Event: &hookferryv1.Event{Tenant: "acme", Type: "paid", Id: id, OrderingKey: key, OccurredAt: timestamppb.New(at), Data: []byte(data)},
		}
		changes.Add = append(changes.Add, keyqueue.Row{
			DeliveryID: d.GetId(), EndpointID: d.GetEndpointId(), KeyID: keyqueue.KeyOf(d), Since: at, DueAt: at, Attempt: 1,
			Record: h.kafka.Prefix.DeliveryRecord(d).Value,
		})
	}
	_, err := h.queue.Apply(h.t.Context(), changes)
	require.NoError(h.t, err)
}

// expireLeases moves the end of every lease to the past.
func (h *pullHarness) expireLeases() {
	rows, _, err := h.queue.Due(h.t.Context(), keyqueue.Want{EndpointID: h.consumer.EndpointID, Now: time.Now().Add(24 * time.Hour), Rows: 100, Bytes: 1 << 30, Run: 1})
	require.NoError(h.t, err)
	for i := range rows {
		rows[i].DueAt = time.Now().Add(-time.Second)
	}
	_, err = h.queue.Apply(h.t.Context(), keyqueue.Changes{Reschedule: rows})
	require.NoError(h.t, err)
}

func (h *pullHarness) receive(most int) []PulledItem {
	h.t.Helper()
	received, err := h.Receive(h.t.Context(), h.consumer, Poll{Max: most, Lease: time.Hour})
	require.NoError(h.t, err)
	received.Close(true)
	return received.Items
}

func (h *pullHarness) ack(items ...PulledItem) int {
	h.t.Helper()
	count, err := h.Acknowledge(h.t.Context(), h.consumer, receiptsOf(items))
	require.NoError(h.t, err)
	return count
}

type pollResult struct {
	items []PulledItem
	err   error
}

// poll returns once a long poll is under way.
func (h *pullHarness) poll(ctx context.Context, lease time.Duration) <-chan pollResult {
	count := func() int {
		h.polls.mu.Lock()
		defer h.polls.mu.Unlock()
		return h.polls.total
	}
	before, done := count(), make(chan pollResult, 1)
	go func() {
		received, err := h.Receive(ctx, h.consumer, Poll{Max: 1, Wait: maxPullWait, Lease: lease})
		received.Close(true)
		done <- pollResult{received.Items, err}
	}()
	require.Eventually(h.t, func() bool { return count() > before || len(done) > 0 }, kafkatest.Timeout, time.Millisecond)
	return done
}

// logged returns the first states in the log topic. They are in order for each event.
func (h *pullHarness) logged(count int) (states []*hookferryv1.DeliveryState) {
	for _, record := range h.broker.Read(h.t, h.kafka.Prefix.Log(), count) {
		entry, err := topics.DecodeLogEntry(record.Value)
		require.NoError(h.t, err)
		states = append(states, entry.GetDeliveries()...)
	}
	return states
}

func receiptsOf(items []PulledItem) (receipts []string) {
	for _, item := range items {
		receipts = append(receipts, item.Receipt)
	}
	return receipts
}

func pulledEventIDs(items []PulledItem) (eventIDs []string) {
	for _, item := range items {
		for _, header := range item.Headers {
			if header.Name == "X-Localoy-Event-Id" {
				eventIDs = append(eventIDs, header.Value)
			}
		}
	}
	return eventIDs
}
