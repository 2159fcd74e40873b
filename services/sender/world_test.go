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
	"github.com/hookferry/hookferry/services/internal/storage/vault"
	"github.com/hookferry/hookferry/services/retrier"
)

// settle is long enough, in virtual time, for a sender to join, sweep and commit.
const settle = 5 * time.Second

// world is what surrounds a sender, on virtual time. It is also the transport to every endpoint.
type world struct {
	*kafkatest.Broker
	t      *testing.T
	config Config
	redis  *miniredis.Miniredis
	store  *store.Store
	// tables and backlog go behind the store's back.
	tables, backlog *sql.DB

	mu      sync.Mutex
	answers map[string]answer
	sent    []string
	// bodies has the latest request's for each delivery.
	bodies map[string]string
	// sender is the one that was started last.
	sender *sender
	// retries says that a retrier runs, which keys records by endpoint.
	retries bool
}

// answer is an endpoint's behaviour.
type answer func(context.Context) (status int, err error)

func after(delay time.Duration, status int) answer {
	return func(ctx context.Context) (int, error) {
		select {
		case <-time.After(delay):
			return status, nil
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

var promptly = after(time.Millisecond, http.StatusOK)

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	// Its goroutines wait on real sockets, which would stop virtual time.
	server := miniredis.RunT(t)
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w := &world{Broker: b, t: t, redis: server, answers: map[string]answer{}, bodies: map[string]string{}}
		path := filepath.Join(t.TempDir(), "test")
		s, err := store.OpenSQLite(path+".db", false)
		require.NoError(t, err)
		require.NoError(t, s.Migrate(t.Context()))
		w.tables, err = sql.Open("sqlite", path+".db?_pragma=busy_timeout(10000)")
		require.NoError(t, err)
		w.backlog, err = sql.Open("sqlite", path+"-backlog.db?_pragma=busy_timeout(10000)")
		require.NoError(t, err)
		board, err := redis.Open("redis://"+server.Addr(), "test")
		require.NoError(t, err)
		keys, err := vault.New(strings.Repeat("k", 32))
		require.NoError(t, err)
		t.Cleanup(func() {
			for _, closeOne := range []func() error{board.Close, w.tables.Close, w.backlog.Close, s.Close} {
				require.NoError(t, closeOne())
			}
		})
		w.exec(w.backlog, `CREATE TABLE parkings (delivery_id text);
			CREATE TRIGGER watch BEFORE INSERT ON backlog BEGIN INSERT INTO parkings VALUES (new.delivery_id); END`)
		w.store = s
		w.config = Config{
			Kafka: b.Writer, Backlog: s.Backlog, Endpoints: s.Endpoints, Incidents: s.Incidents, DeliveryLog: s.Log, Redis: board,
			Vault: keys, Profiles: b.Profiles, Outbound: webhook.NewClient(webhook.Config{Transport: w}),
			MaxConcurrency: 4, MaxInFlight: 256, MaxParkedAge: time.Hour, Drain: time.Second, Log: b.Log,
		}
		test(t, w)
	})
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(request.Body) // It is in memory.
	w.mu.Lock()
	w.bodies[request.Header.Get("X-Localoy-Delivery-Id")] = string(body)
	respond := w.answers[request.URL.Path[1:]]
	w.sent = append(w.sent, request.Header.Get("X-Localoy-Delivery-Id"))
	w.mu.Unlock()
	status, err := respond(request.Context())
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}, nil
}

func (w *world) start() (stop func()) {
	config := w.config
	config.Catalog = endpointcache.New(w.store)
	w.sender = newSender(config)
	return kafkatest.Start(w.t, w.sender.run)
}

// linkOutcomes gives the senders started from now on a way to Kafka that only their writes take.
func (w *world) linkOutcomes() *kafkatest.Link {
	link := w.NewLink()
	writer, err := kafka.NewWriter(link.Cluster)
	require.NoError(w.t, err)
	w.t.Cleanup(writer.Close)
	writer.Cluster, w.config.Kafka = w.Cluster, writer
	return link
}

func (w *world) endpoint(respond answer) string {
	return w.endpointOf("acme", "receiver.test", respond)
}

func (w *world) endpointOf(tenant, host string, respond answer) string {
	id := ids.Endpoint.New(time.Now())
	sealed, err := w.config.Vault.Seal(id, credentials.Credentials{URL: "http://" + host + "/" + id, Secret: credentials.NewSecret()})
	require.NoError(w.t, err)
	require.NoError(w.t, w.config.Endpoints.Create(w.t.Context(), &endpoint.Endpoint{ID: id, Tenant: tenant, Credentials: sealed}, 1000))
	w.answer(id, respond)
	return id
}

func (w *world) answer(endpointID string, respond answer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answers[endpointID] = respond
}

func (w *world) setPaused(endpointID string, paused bool) {
	_, err := w.config.Endpoints.Update(w.t.Context(), "acme", endpointID, func(e *endpoint.Endpoint) error {
		if e.PausedAt = (time.Time{}); paused {
			e.PausedAt = time.Now()
		}
		return nil
	})
	require.NoError(w.t, err)
}

func (w *world) remove(endpointID string) {
	_, err := w.config.Endpoints.Update(w.t.Context(), "acme", endpointID, func(e *endpoint.Endpoint) error {
		e.DeletedAt = time.Now()
		return nil
	})
	require.NoError(w.t, err)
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

// queue puts all on one partition, unless a retrier runs, and returns their ids.
func (w *world) queue(deliveries ...*hookferryv1.Delivery) (deliveryIDs []string) {
	batch := w.NewBatch(w.t.Context())
	for _, d := range deliveries {
		record := w.Prefix.DeliveryRecord(d)
		if !w.retries {
			record.Key = []byte("one partition")
		}
		batch.Add(record)
		deliveryIDs = append(deliveryIDs, d.GetId())
	}
	require.NoError(w.t, batch.Wait())
	return deliveryIDs
}

// requests lists the delivery id of each request so far.
func (w *world) requests() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.sent)
}

// outcomes is all that the log topic has.
func (w *world) outcomes() (states []*hookferryv1.DeliveryState) {
	for _, record := range w.Read(w.t, w.Prefix.Log(), w.length(w.Prefix.Log())) {
		entry, err := topics.DecodeLogEntry(record.Value)
		require.NoError(w.t, err)
		states = append(states, entry.GetDeliveries()...)
	}
	return states
}

func (w *world) length(topic string) (records int) {
	for _, partition := range w.Fake.PartitionInfos(topic) {
		records += int(partition.HighWatermark)
	}
	return records
}

// uncommitted is how many records lie at or beyond the committed offsets.
func (w *world) uncommitted() int {
	committed, err := w.Admin().FetchOffsets(w.t.Context(), w.Prefix.Group(topics.Sender))
	require.NoError(w.t, err)
	left := w.length(w.Prefix.Deliveries())
	for _, offset := range committed[w.Prefix.Deliveries()] {
		left -= int(offset.At)
	}
	return left
}

func (w *world) health(endpointID string) health.State {
	states, err := w.config.Redis.Read(w.t.Context(), endpointID)
	require.NoError(w.t, err)
	return states[0]
}

func (w *world) failures(endpointID string) int { return w.health(endpointID).Failures }

// startRetrier brings retries back when they are due.
func (w *world) startRetrier() {
	w.retries = true
	kafkatest.Start(w.t, func(ctx context.Context) error {
		return retrier.Run(ctx, retrier.Config{Kafka: w.Writer, Drain: time.Second})
	})
}

// trickle queues a delivery for each endpoint at each interval, for so long.
func (w *world) trickle(interval, length time.Duration, endpointIDs ...string) (deliveryIDs []string) {
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(interval) {
		var deliveries []*hookferryv1.Delivery
		for _, id := range endpointIDs {
			deliveries = append(deliveries, newDeliveries(id, 1, 1)...)
		}
		deliveryIDs = append(deliveryIDs, w.queue(deliveries...)...)
	}
	return deliveryIDs
}

// delivered lists the deliveries that the log has as such, and counts the attempts that failed.
func (w *world) delivered() (deliveryIDs []string, failedAttempts int) {
	for _, state := range w.outcomes() {
		if state.GetStatus() == delivery.Delivered {
			deliveryIDs = append(deliveryIDs, state.GetId())
		} else if state.GetAttempt() != nil {
			failedAttempts++
		}
	}
	return deliveryIDs, failedAttempts
}

func (w *world) holds() redis.Holds {
	holds, err := w.config.Redis.Holds(w.t.Context())
	require.NoError(w.t, err)
	return holds
}

// rows counts those of backlog, or of parkings, which has one for each try at parking.
func (w *world) rows(table string) (count int) {
	require.NoError(w.t, w.backlog.QueryRowContext(w.t.Context(), "SELECT count(*) FROM "+table).Scan(&count))
	return count
}

// breakSQL makes every query of the sender fail.
func (w *world) breakSQL() (mend func()) {
	rename := func(from, to string) {
		for table, db := range map[string]*sql.DB{"catalog": w.tables, "backlog": w.backlog, "shelves": w.backlog} {
			w.exec(db, "ALTER TABLE "+table+from+" RENAME TO "+table+to)
		}
	}
	rename("", "_away")
	return func() { rename("_away", "") }
}

func (w *world) exec(db *sql.DB, statement string) {
	_, err := db.ExecContext(w.t.Context(), statement)
	require.NoError(w.t, err)
}
