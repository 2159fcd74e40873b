package fanout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// tenants is an installation whose sender the test plays.
type tenants struct {
	t *testing.T
	*kafkatest.Broker
	store *store.Store

	mu   sync.Mutex
	sent []*hookferryv1.Delivery
}

func newTenants(t *testing.T, b *kafkatest.Broker) *tenants {
	return &tenants{t: t, Broker: b, store: storetest.SQLite(t)}
}

func (w *tenants) subscribe(tenant string, endpoints int, filter string) {
	for range endpoints {
		require.NoError(w.t, w.store.Endpoints.Create(w.t.Context(), &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Filter: filter}, 1000))
	}
}

// event goes to one partition, so that it is behind all that was published before.
func (w *tenants) event(tenant string, number int, data string) *kgo.Record {
	value := fmt.Appendf(nil, `{"tenant": %q, "type": "order.paid", "id": "%d", "data": %s}`, tenant, number, data)
	return &kgo.Record{Topic: w.Prefix.Events(), Key: []byte("one-partition"), Value: value}
}

func (w *tenants) publish(tenant string, events int, data string) {
	records := make([]*kgo.Record, events)
	for i := range records {
		records[i] = w.event(tenant, i, data)
	}
	require.NoError(w.t, w.Write(w.t.Context(), records...))
}

func text(size int) string { return `"` + strings.Repeat("a", size) + `"` }

// send reads the deliveries, and finishes each unless the endpoints hang.
func (w *tenants) send(hang bool) {
	kafkatest.Start(w.t, func(ctx context.Context) error {
		return consumer.Run(ctx, consumer.Config{
			Cluster: w.Cluster, Service: topics.Sender, Options: []kgo.Opt{kgo.ConsumeTopics(w.Prefix.Deliveries())},
			PollRecords: 1000, Window: consumer.Window{Records: 40_000, Bytes: 32 << 20},
		}, func(_ context.Context, tasks []*consumer.Task) {
			w.mu.Lock()
			defer w.mu.Unlock()
			for _, task := range tasks {
				d, err := topics.DecodeDelivery(task.Value)
				assert.NoError(w.t, err) //nolint:testifylint // This is not the test's goroutine.
				if w.sent = append(w.sent, d); !hang {
					task.Done()
				}
			}
		})
	})
}

func (w *tenants) awaitSent(count int) []*hookferryv1.Delivery {
	w.t.Helper()
	var sent []*hookferryv1.Delivery
	require.Eventually(w.t, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		sent = slices.Clone(w.sent)
		return len(sent) >= count
	}, kafkatest.Patience, 20*time.Millisecond)
	return sent
}

// ahead counts the deliveries that are written before the tenant's first. No sender need run.
func (w *tenants) ahead(tenant string) (count int) {
	for client := w.Client(w.t, kgo.ConsumeTopics(w.Prefix.Deliveries())); ; count++ {
		d, err := topics.DecodeDelivery(kafkatest.Poll(w.t, client, 1, kafkatest.Patience)[0].Value)
		require.NoError(w.t, err)
		if d.GetEvent().GetTenant() == tenant {
			return count
		}
	}
}

func (w *tenants) records(topic string) (count int) {
	ends, err := w.Admin().ListEndOffsets(w.t.Context(), topic)
	require.NoError(w.t, err)
	for _, end := range ends[topic] {
		count += int(end.Offset)
	}
	return count
}

func distinct(sent []*hookferryv1.Delivery) int {
	seen := map[string]bool{}
	for _, d := range sent {
		seen[d.GetId()] = true
	}
	return len(seen)
}

var numbers = "[1" + strings.Repeat(",1000", 10_000) + "]"

const costlyFilter = "data.all(n, n != 0)"

func TestATenantsLoadDoesNotStandBeforeAnother(t *testing.T) {
	for name, load := range map[string]struct {
		endpoints, events int
		filter, data      string
		// mostAhead is what the budget and the pacer let through while no sender runs.
		mostAhead int
	}{
		"many endpoints": {endpoints: 200, events: 1, data: text(100_000), mostAhead: pacedBytes/100_000 + 1},
		"a dump":         {endpoints: 1, events: 5000, data: "1", mostAhead: 2000},
	} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
				w, total := newTenants(t, b), load.endpoints*load.events+1
				w.subscribe("noisy", load.endpoints, load.filter)
				w.subscribe("quiet", 1, "")
				w.publish("noisy", load.events, load.data)
				w.publish("quiet", 1, "1")
				startOn(t, b, w.store)
				assert.LessOrEqual(t, w.ahead("quiet"), load.mostAhead)
				assert.LessOrEqual(t, w.records(b.Prefix.Deliveries()), load.mostAhead+1)

				w.send(false)
				assert.Equal(t, total, distinct(w.awaitSent(total)))
			})
		})
	}
}

func TestCostlyFiltersRunAsideAndMakeEachDeliveryOnce(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w := newTenants(t, b)
		w.subscribe("noisy", 20, costlyFilter)
		w.subscribe("noisy", 5, "!"+costlyFilter)
		w.subscribe("quiet", 1, "")
		w.publish("noisy", 1, numbers)
		w.publish("quiet", 1, "1")
		startOn(t, b, w.store)
		w.send(false)
		time.Sleep(10 * time.Second)

		sent := w.awaitSent(21)
		assert.Equal(t, "quiet", sent[0].GetEvent().GetTenant())
		assert.Len(t, sent, 21)
		assert.Equal(t, 21, distinct(sent))
	})
}

func TestAStopWithinAnEventRepeatsNothing(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		const endpoints = 150
		w := newTenants(t, b)
		w.subscribe("wide", endpoints, "")
		w.publish("wide", 1, text(100_000))
		// Without a sender, each start gets only so far.
		for range 2 {
			before, stop := w.records(b.Prefix.Deliveries()), startOn(t, b, w.store)
			require.Eventually(t, func() bool { return w.records(b.Prefix.Deliveries()) > before }, kafkatest.Patience, 20*time.Millisecond)
			stop()
		}
		require.Less(t, w.records(b.Prefix.Deliveries()), endpoints)

		stop := startOn(t, b, w.store)
		w.send(false)
		assert.Equal(t, endpoints, distinct(w.awaitSent(endpoints)))
		stop()
		assert.Equal(t, endpoints, w.records(b.Prefix.Deliveries()))

		payloads, pending := 0, 0
		for _, record := range b.Read(t, b.Prefix.Log(), w.records(b.Prefix.Log())) {
			entry, err := topics.DecodeLogEntry(record.Value)
			require.NoError(t, err)
			payloads, pending = payloads+min(len(entry.GetEvent().GetData()), 1), pending+len(entry.GetDeliveries())
		}
		assert.Equal(t, 1, payloads)
		assert.Equal(t, endpoints, pending)
	})
}

func TestEndpointsThatHangDoNotStopTheirTenantsOverflow(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w := newTenants(t, b)
		w.subscribe("noisy", 1, "")
		w.publish("noisy", 2000, "1")
		startOn(t, b, w.store)
		w.send(true)
		time.Sleep(longestWatch / 2)
		assert.Equal(t, 2000, w.records(b.Prefix.Deliveries()))
	})
}

func TestEqualTenantsInAFloodTakeNoDetour(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const count, each = 10, 2 * sendingBurst
		w := newTenants(t, b)
		var records []*kgo.Record
		for i := range count * each {
			tenant := "tenant-" + strconv.Itoa(i%count)
			if records = append(records, w.event(tenant, i, "1")); i < count {
				w.subscribe(tenant, 1, "data == 1")
			}
		}
		require.NoError(t, w.Write(t.Context(), records...))
		startOn(t, b, w.store)
		time.Sleep(5 * time.Second)
		assert.Equal(t, count*each, w.records(b.Prefix.Deliveries()))
		assert.Zero(t, w.records(b.Prefix.Overflow()))
	})
}

func TestASteadyTenantLeavesOverflowInOrderAndStaysOut(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w, published := newTenants(t, b), 0
		publish := func(events int) {
			batch := w.NewBatch(t.Context())
			for range events {
				batch.Add(w.event("big", published, "1"))
				published++
			}
		}
		// Four times what time alone adds to the budget.
		steadily := func(span time.Duration) {
			for range span / (10 * time.Millisecond) {
				publish(4 * sendingPerSecond / 100)
				time.Sleep(10 * time.Millisecond)
			}
		}
		w.subscribe("big", 1, "")
		startOn(t, b, w.store)
		w.send(false)
		time.Sleep(5 * time.Second)

		publish(3 * sendingBurst)
		steadily(3 * time.Second)
		diverted := w.records(b.Prefix.Overflow())
		assert.Positive(t, diverted)
		steadily(2 * time.Second)
		assert.Equal(t, diverted, w.records(b.Prefix.Overflow()))

		for i, d := range w.awaitSent(published) {
			require.Equal(t, strconv.Itoa(i), d.GetEvent().GetId())
		}
	})
}

func TestABurstDoesNotWaitBehindAnotherTenantsDump(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w := newTenants(t, b)
		// Left to their names, these two would share a partition.
		require.Equal(t, leastLoaded([]int64{0, 0}, "dump"), leastLoaded([]int64{0, 0}, "broad"))
		w.subscribe("dump", 1, "")
		w.subscribe("broad", 100, "")
		w.publish("dump", 2000, "1")
		w.publish("broad", 1, text(100_000))
		startOn(t, b, w.store)
		assert.Less(t, w.ahead("broad"), 1000)
	})
}

func TestOverflowOfAnErasedTenantIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Virtual time starts before the earliest time that an id can hold.
		time.Sleep(time.Until(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)))
		w := newTenants(t, kafkatest.Fake(t))
		w.subscribe("acme", 1, "")
		w.publish("acme", 2000, "1")
		startOn(t, w.Broker, w.store)
		time.Sleep(5 * time.Second)
		_, err := w.store.Erasures.Erase(t.Context(), "acme", time.Now(), controldb.AuditEntry{ID: ids.Audit.New(time.Now())})
		require.NoError(t, err)
		w.subscribe("acme", 1, "")
		made, logged := w.records(w.Prefix.Deliveries()), w.records(w.Prefix.Log())
		require.Less(t, made, 2000)

		w.send(false)
		time.Sleep(10 * time.Second)
		assert.Equal(t, made, w.records(w.Prefix.Deliveries()))
		assert.Equal(t, logged, w.records(w.Prefix.Log()))
	})
}

func TestFanOutAsksNothingOnceOverflowIsEmpty(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w := newTenants(t, b)
		w.subscribe("noisy", 1, "")
		w.publish("noisy", 1000, "1")
		startOn(t, b, w.store)
		w.send(false)
		w.awaitSent(1000)
		time.Sleep(5 * time.Second)
		for _, key := range []kmsg.Key{kmsg.OffsetFetch, kmsg.OffsetCommit, kmsg.ListOffsets} {
			b.Fake.ControlKey(key.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
				t.Errorf("an idle process sent %s", key.Name())
				return nil, nil, false
			})
		}
		time.Sleep(time.Minute)
	})
}

func TestAnAddedOverflowPartitionIsUsedAtOnce(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		const each = 2 * sendingBurst
		w := newTenants(t, b)
		startOn(t, b, w.store)
		dump := func(tenant string) {
			w.subscribe(tenant, 1, "")
			w.publish(tenant, each, "1")
		}
		// Without a sender these stay in the first two partitions.
		dump("first")
		dump("second")
		require.Eventually(t, func() bool { return w.records(b.Prefix.Overflow()) > sendingBurst }, kafkatest.Patience, 20*time.Millisecond)
		added, err := b.Admin().CreatePartitions(t.Context(), 1, b.Prefix.Overflow())
		require.NoError(t, errors.Join(err, added.Error()))
		// Longer than the client keeps the answer to an admin's question.
		time.Sleep(6 * time.Second)

		dump("third")
		require.Eventually(t, func() bool {
			ends, err := b.Admin().ListEndOffsets(t.Context(), b.Prefix.Overflow())
			return err == nil && ends[b.Prefix.Overflow()][2].Offset > 0
		}, 10*time.Second, 20*time.Millisecond)
		w.send(false)
		assert.Equal(t, 3*each, distinct(w.awaitSent(3*each)))
	})
}

func TestOverflowKeepsUpWithATenantThatPublishesInLargeBatches(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const batches, each = 40, sendingBurst + 50
		w := newTenants(t, b)
		w.subscribe("big", 1, "")
		startOn(t, b, w.store)
		w.send(false)
		time.Sleep(5 * time.Second)
		for range batches {
			w.publish("big", each, "1")
			time.Sleep(90 * time.Millisecond)
		}
		assert.Positive(t, w.records(b.Prefix.Overflow()))
		assert.Greater(t, w.records(b.Prefix.Deliveries()), (batches-3)*each)
	})
}

func TestReplicasThatComeAndGoWithinEventsRepeatNothing(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const endpoints, events = 100, 3
		w := newTenants(t, b)
		for _, tenant := range []string{"first", "second"} {
			w.subscribe(tenant, endpoints, "")
			w.publish(tenant, events, text(100_000))
		}
		// Without a sender, each owner gets only so far.
		stop := startOn(t, b, w.store)
		for range 3 {
			time.Sleep(5 * time.Second)
			stopNext := startOn(t, b, w.store)
			time.Sleep(5 * time.Second)
			stop()
			stop = stopNext
		}
		require.Less(t, w.records(b.Prefix.Deliveries()), 2*endpoints*events)

		w.send(false)
		assert.Equal(t, 2*endpoints*events, distinct(w.awaitSent(2*endpoints*events)))
		stop()
		assert.Equal(t, 2*endpoints*events, w.records(b.Prefix.Deliveries()))
	})
}
