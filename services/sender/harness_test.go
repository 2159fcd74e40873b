package sender

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
	"github.com/hookferry/hookferry/services/retrier"
)

// shortWait is long enough, in virtual time, for a sender to join its group, sweep and commit.
const shortWait = 5 * time.Second

// harness gives a sender Kafka, SQL and Redis, on virtual time. It is also the HTTP transport to every endpoint.
type harness struct {
	*kafkatest.Broker
	t      *testing.T
	config Config
	redis  *miniredis.Miniredis
	store  *store.Store
	// tables and backlog are direct connections that bypass the store.
	tables, backlog *sql.DB

	mu         sync.Mutex
	responders map[string]responder
	sent       []string
	// bodies has the latest request body of each delivery.
	bodies map[string]string
	// sender is the one that was started last.
	sender *sender
	// retries says that a retrier runs, which keys records by endpoint.
	retries bool
}

// requestBody is the key under which a responder's context has the body.
type requestBody struct{}

// responder plays an endpoint.
type responder func(context.Context) (status int, err error)

func respondAfter(delay time.Duration, status int) responder {
	return func(ctx context.Context) (int, error) {
		select {
		case <-time.After(delay):
			return status, nil
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

var promptly = respondAfter(time.Millisecond, http.StatusOK)

func withHarness(t *testing.T, test func(*testing.T, *harness)) {
	// Start Redis outside virtual time, which its real sockets would block.
	server := miniredis.RunT(t)
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		h := &harness{Broker: b, t: t, redis: server, responders: map[string]responder{}, bodies: map[string]string{}}
		path := filepath.Join(t.TempDir(), "test")
		s, err := store.OpenSQLite(path+".db", false)
		require.NoError(t, err)
		require.NoError(t, s.Migrate(t.Context()))
		h.tables, err = sql.Open("sqlite", path+".db?_pragma=busy_timeout(10000)")
		require.NoError(t, err)
		h.backlog, err = sql.Open("sqlite", path+"-backlog.db?_pragma=busy_timeout(10000)")
		require.NoError(t, err)
		redisStore, err := redis.Open("redis://"+server.Addr(), "test")
		require.NoError(t, err)
		keys, err := vault.New(strings.Repeat("k", 32))
		require.NoError(t, err)
		t.Cleanup(func() {
			for _, closeOne := range []func() error{redisStore.Close, h.tables.Close, h.backlog.Close, s.Close} {
				require.NoError(t, closeOne())
			}
		})
		h.exec(h.backlog, `CREATE TABLE parkings (delivery_id text);
			CREATE TRIGGER watch BEFORE INSERT ON backlog BEGIN INSERT INTO parkings VALUES (new.delivery_id); END;
			CREATE TRIGGER watch_keys AFTER INSERT ON queued_deliveries BEGIN INSERT INTO parkings VALUES (new.delivery_id); END`)
		h.store = s
		h.config = Config{
			Kafka: b.Writer, Backlog: s.Backlog, KeyQueue: s.KeyQueue, Endpoints: s.Endpoints, Incidents: s.Incidents, DeliveryLog: s.Log, Redis: redisStore,
			Vault: keys, Profiles: b.Profiles, Outbound: webhook.NewClient(webhook.Config{Transport: h}),
			MaxConcurrency: 4, MaxInFlight: 256, MaxParkedAge: time.Hour, Drain: time.Second, Log: b.Log,
		}
		test(t, h)
	})
}

func (h *harness) RoundTrip(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(request.Body) // It is in memory.
	h.mu.Lock()
	h.bodies[request.Header.Get("X-Localoy-Delivery-Id")] = string(body)
	respond := h.responders[request.URL.Path[1:]]
	h.sent = append(h.sent, request.Header.Get("X-Localoy-Delivery-Id"))
	h.mu.Unlock()
	status, err := respond(context.WithValue(request.Context(), requestBody{}, body))
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}, nil
}

func (h *harness) start() (stop func()) {
	config := h.config
	config.EndpointCache = endpointcache.New(h.store)
	h.sender = newSender(config)
	return kafkatest.Start(h.t, h.sender.run)
}

// linkOutcomes routes the Kafka writes of senders started from now on through a link that the test can cut.
func (h *harness) linkOutcomes() *kafkatest.Link {
	link := h.NewLink()
	writer, err := kafka.NewWriter(link.Cluster)
	require.NoError(h.t, err)
	h.t.Cleanup(writer.Close)
	writer.Cluster, h.config.Kafka = h.Cluster, writer
	return link
}

func (h *harness) endpoint(respond responder) string {
	return h.endpointOf("acme", "receiver.test", respond)
}

func (h *harness) endpointOf(tenant, host string, respond responder) string {
	return h.endpointWith(tenant, host, nil, respond)
}

func (h *harness) endpointWith(tenant, host string, oauth2 *credentials.OAuth2, respond responder) string {
	id := ids.Endpoint.New(time.Now())
	sealed, err := h.config.Vault.Seal(id, credentials.Credentials{URL: "http://" + host + "/" + id, Secret: credentials.NewSecret(), OAuth2: oauth2})
	require.NoError(h.t, err)
	require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.config.Endpoints, &endpoint.Endpoint{ID: id, Tenant: tenant, Credentials: sealed}))
	h.setResponder(id, respond)
	return id
}

func (h *harness) setResponder(endpointID string, respond responder) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.responders[endpointID] = respond
}

func (h *harness) edit(endpointID string, change func(*endpoint.Endpoint)) {
	_, err := h.config.Endpoints.Update(h.t.Context(), "acme", endpointID, func(e *endpoint.Endpoint) error {
		change(e)
		return nil
	})
	require.NoError(h.t, err)
}

func (h *harness) setPaused(endpointID string, paused bool) {
	h.edit(endpointID, func(e *endpoint.Endpoint) {
		if e.PausedAt = (time.Time{}); paused {
			e.PausedAt = time.Now()
		}
	})
}

func (h *harness) remove(endpointID string) {
	h.edit(endpointID, func(e *endpoint.Endpoint) { e.DeletedAt = time.Now() })
}

func newDeliveries(endpointID string, attempt int32, count int) []*hookferryv1.Delivery {
	made := make([]*hookferryv1.Delivery, count)
	for i := range made {
		made[i] = &hookferryv1.Delivery{
			Id: ids.Delivery.New(time.Now()), EndpointId: endpointID, EventRef: ids.Ref.New(time.Now()), Attempt: attempt,
			Event: &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "order-1", Data: []byte(`{}`)},
		}
	}
	return made
}

// withPayloads gives the deliveries data of this size, which does not compress.
func withPayloads(size int, deliveries []*hookferryv1.Delivery) []*hookferryv1.Delivery {
	for _, d := range deliveries {
		random := make([]byte, size/2)
		_, _ = rand.Read(random) // It never fails.
		d.Event.Data = []byte(`"` + hex.EncodeToString(random) + `"`)
	}
	return deliveries
}

// queue produces the deliveries and returns their ids. They share one partition, unless a retrier runs.
func (h *harness) queue(deliveries ...*hookferryv1.Delivery) (deliveryIDs []string) {
	batch := h.NewBatch(h.t.Context())
	for _, d := range deliveries {
		record := h.Prefix.DeliveryRecord(d)
		if !h.retries {
			record.Key = []byte("one partition")
		}
		batch.Add(record)
		deliveryIDs = append(deliveryIDs, d.GetId())
	}
	require.NoError(h.t, batch.Wait())
	return deliveryIDs
}

// requests lists the delivery id of each request so far.
func (h *harness) requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.sent)
}

// outcomes is all that the log topic has.
func (h *harness) outcomes() (states []*hookferryv1.DeliveryState) {
	for _, record := range h.Read(h.t, h.Prefix.Log(), h.length(h.Prefix.Log())) {
		entry, err := topics.DecodeLogEntry(record.Value)
		require.NoError(h.t, err)
		states = append(states, entry.GetDeliveries()...)
	}
	return states
}

func (h *harness) length(topic string) (records int) {
	for _, partition := range h.Fake.PartitionInfos(topic) {
		records += int(partition.HighWatermark)
	}
	return records
}

// uncommitted is how many records lie at or beyond the committed offsets.
func (h *harness) uncommitted() int {
	committed, err := h.Admin().FetchOffsets(h.t.Context(), h.Prefix.Group(topics.Sender))
	require.NoError(h.t, err)
	left := h.length(h.Prefix.Deliveries())
	for _, offset := range committed[h.Prefix.Deliveries()] {
		left -= int(offset.At)
	}
	return left
}

func (h *harness) health(endpointID string) health.State {
	states, err := h.config.Redis.Read(h.t.Context(), endpointID)
	require.NoError(h.t, err)
	return states[0]
}

func (h *harness) failures(endpointID string) int { return h.health(endpointID).Failures }

// startRetrier brings retries back when they are due.
func (h *harness) startRetrier() {
	h.retries = true
	kafkatest.Start(h.t, func(ctx context.Context) error {
		return retrier.Run(ctx, retrier.Config{Kafka: h.Writer, Drain: time.Second})
	})
}

// trickle queues a delivery for each endpoint at each interval, until length has passed.
func (h *harness) trickle(interval, length time.Duration, endpointIDs ...string) (deliveryIDs []string) {
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(interval) {
		var deliveries []*hookferryv1.Delivery
		for _, id := range endpointIDs {
			deliveries = append(deliveries, newDeliveries(id, 1, 1)...)
		}
		deliveryIDs = append(deliveryIDs, h.queue(deliveries...)...)
	}
	return deliveryIDs
}

// delivered lists the deliveries that are logged as delivered, and counts the failed attempts.
func (h *harness) delivered() (deliveryIDs []string, failedAttempts int) {
	for _, state := range h.outcomes() {
		if state.GetStatus() == delivery.Delivered {
			deliveryIDs = append(deliveryIDs, state.GetId())
		} else if state.GetAttempt() != nil {
			failedAttempts++
		}
	}
	return deliveryIDs, failedAttempts
}

func (h *harness) holds() redis.Holds {
	holds, err := h.config.Redis.Holds(h.t.Context())
	require.NoError(h.t, err)
	return holds
}

// rows counts a table's rows. The table parkings has one for each insert into backlog or queued_deliveries.
func (h *harness) rows(table string) (count int) {
	require.NoError(h.t, h.backlog.QueryRowContext(h.t.Context(), "SELECT count(*) FROM "+table).Scan(&count))
	return count
}

// breakSQL makes every query of the sender fail.
func (h *harness) breakSQL() (restoreSQL func()) {
	rename := func(from, to string) {
		for table, db := range map[string]*sql.DB{"catalog": h.tables, "backlog": h.backlog, "shelves": h.backlog, "key_queues": h.backlog, "queued_keys": h.backlog} {
			h.exec(db, "ALTER TABLE "+table+from+" RENAME TO "+table+to)
		}
	}
	rename("", "_away")
	return func() { rename("_away", "") }
}

func (h *harness) exec(db *sql.DB, statement string) {
	_, err := db.ExecContext(h.t.Context(), statement)
	require.NoError(h.t, err)
}
