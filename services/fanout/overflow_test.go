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

// harness gives fan-out Kafka and SQL, and plays the sender.
type harness struct {
	t *testing.T
	*kafkatest.Broker
	store *store.Store

	mu   sync.Mutex
	sent []*hookferryv1.Delivery
}

func newHarness(t *testing.T, b *kafkatest.Broker) *harness {
	return &harness{t: t, Broker: b, store: storetest.SQLite(t)}
}

func (h *harness) subscribe(tenant string, endpoints int, filter string) {
	for range endpoints {
		require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.store.Endpoints, &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Filter: filter}))
	}
}

// event goes to one partition, so that it is behind all that was published before.
func (h *harness) event(tenant string, number int, data string) *kgo.Record {
	value := fmt.Appendf(nil, `{"tenant": %q, "type": "order.paid", "id": "%d", "data": %s}`, tenant, number, data)
	return &kgo.Record{Topic: h.Prefix.Events(), Key: []byte("one-partition"), Value: value}
}

func (h *harness) publish(tenant string, events int, data string) {
	records := make([]*kgo.Record, events)
	for i := range records {
		records[i] = h.event(tenant, i, data)
	}
	require.NoError(h.t, h.Write(h.t.Context(), records...))
}

func text(size int) string { return `"` + strings.Repeat("a", size) + `"` }

// send reads the deliveries, and finishes each unless the endpoints hang.
func (h *harness) send(hang bool) (stop func()) {
	return kafkatest.Start(h.t, func(ctx context.Context) error {
		return consumer.Run(ctx, consumer.Config{
			Cluster: h.Cluster, Service: topics.Sender, Options: []kgo.Opt{kgo.ConsumeTopics(h.Prefix.Deliveries())},
			PollRecords: 1000, Window: consumer.Window{Records: 40_000, Bytes: 32 << 20},
		}, func(_ context.Context, tasks []*consumer.Task) {
			h.mu.Lock()
			defer h.mu.Unlock()
			for _, task := range tasks {
				d, err := topics.DecodeDelivery(task.Value)
				assert.NoError(h.t, err) //nolint:testifylint // This is not the test's goroutine.
				if h.sent = append(h.sent, d); !hang {
					task.Done()
				}
			}
		})
	})
}

func (h *harness) awaitSent(count int) []*hookferryv1.Delivery {
	h.t.Helper()
	var sent []*hookferryv1.Delivery
	require.Eventually(h.t, func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		sent = slices.Clone(h.sent)
		return len(sent) >= count
	}, kafkatest.Timeout, 20*time.Millisecond)
	return sent
}

// ahead counts the deliveries that are written before the tenant's first. No sender need run.
func (h *harness) ahead(tenant string) (count int) {
	for client := h.Client(h.t, kgo.ConsumeTopics(h.Prefix.Deliveries())); ; count++ {
		d, err := topics.DecodeDelivery(kafkatest.Poll(h.t, client, 1, kafkatest.Timeout)[0].Value)
		require.NoError(h.t, err)
		if d.GetEvent().GetTenant() == tenant {
			return count
		}
	}
}

func (h *harness) records(topic string) (count int) {
	ends, err := h.Admin().ListEndOffsets(h.t.Context(), topic)
	require.NoError(h.t, err)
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
		// While no sender runs, the budget and the pacer let atOnce deliveries through, and then perSecond.
		atOnce, perSecond int
	}{
		"many endpoints": {endpoints: 200, events: 1, data: text(100_000), atOnce: pacedBytes/100_000 + 1},
		"a dump":         {endpoints: 1, events: 5000, data: "1", atOnce: sendingBurst + pacedPerEndpoint + 1, perSecond: sendingPerSecond},
	} {
		t.Run(name, func(t *testing.T) {
			kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
				h, total := newHarness(t, b), load.endpoints*load.events+1
				h.subscribe("noisy", load.endpoints, load.filter)
				h.subscribe("quiet", 1, "")
				h.publish("noisy", load.events, load.data)
				h.publish("quiet", 1, "1")
				started := time.Now()
				startOn(t, b, h.store)
				ahead, written := h.ahead("quiet"), h.records(b.Prefix.Deliveries())
				allowed := load.atOnce + int(time.Since(started).Seconds()*float64(load.perSecond))
				assert.LessOrEqual(t, ahead, allowed)
				assert.LessOrEqual(t, written, allowed+1)

				h.send(false)
				assert.Equal(t, total, distinct(h.awaitSent(total)))
			})
		})
	}
}

func TestCostlyFiltersRunAsideAndMakeEachDeliveryOnce(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		h := newHarness(t, b)
		h.subscribe("noisy", 20, costlyFilter)
		h.subscribe("noisy", 5, "!"+costlyFilter)
		h.subscribe("quiet", 1, "")
		h.publish("noisy", 1, numbers)
		h.publish("quiet", 1, "1")
		startOn(t, b, h.store)
		h.send(false)
		time.Sleep(10 * time.Second)

		sent := h.awaitSent(21)
		assert.Equal(t, "quiet", sent[0].GetEvent().GetTenant())
		assert.Len(t, sent, 21)
		assert.Equal(t, 21, distinct(sent))
	})
}

func TestAStopWithinAnEventRepeatsNothing(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		const endpoints = 150
		h := newHarness(t, b)
		h.subscribe("wide", endpoints, "")
		h.publish("wide", 1, text(100_000))
		// Without a sender, each start gets only so far.
		for range 2 {
			before, stop := h.records(b.Prefix.Deliveries()), startOn(t, b, h.store)
			require.Eventually(t, func() bool { return h.records(b.Prefix.Deliveries()) > before }, kafkatest.Timeout, 20*time.Millisecond)
			stop()
		}
		require.Less(t, h.records(b.Prefix.Deliveries()), endpoints)

		stop := startOn(t, b, h.store)
		h.send(false)
		assert.Equal(t, endpoints, distinct(h.awaitSent(endpoints)))
		stop()
		assert.Equal(t, endpoints, h.records(b.Prefix.Deliveries()))

		payloads, pending := 0, 0
		for _, record := range b.Read(t, b.Prefix.Log(), h.records(b.Prefix.Log())) {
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
		h := newHarness(t, b)
		h.subscribe("noisy", 1, "")
		h.publish("noisy", 2000, "1")
		startOn(t, b, h.store)
		h.send(true)
		time.Sleep(watchTimeout / 2)
		assert.Equal(t, 2000, h.records(b.Prefix.Deliveries()))
	})
}

func TestEqualTenantsInAFloodDoNotOverflow(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const count, each = 10, 2 * sendingBurst
		h := newHarness(t, b)
		var records []*kgo.Record
		for i := range count * each {
			tenant := "tenant-" + strconv.Itoa(i%count)
			if records = append(records, h.event(tenant, i, "1")); i < count {
				h.subscribe(tenant, 1, "data == 1")
			}
		}
		require.NoError(t, h.Write(t.Context(), records...))
		startOn(t, b, h.store)
		time.Sleep(5 * time.Second)
		assert.Equal(t, count*each, h.records(b.Prefix.Deliveries()))
		assert.Zero(t, h.records(b.Prefix.Overflow()))
	})
}

func TestASteadyTenantLeavesOverflowInOrderAndStaysOut(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		h, published := newHarness(t, b), 0
		publish := func(events int) {
			batch := h.NewBatch(t.Context())
			for range events {
				batch.Add(h.event("big", published, "1"))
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
		h.subscribe("big", 1, "")
		startOn(t, b, h.store)
		h.send(false)
		time.Sleep(5 * time.Second)

		publish(3 * sendingBurst)
		steadily(3 * time.Second)
		overflowed := h.records(b.Prefix.Overflow())
		assert.Positive(t, overflowed)
		steadily(2 * time.Second)
		assert.Equal(t, overflowed, h.records(b.Prefix.Overflow()))

		for i, d := range h.awaitSent(published) {
			require.Equal(t, strconv.Itoa(i), d.GetEvent().GetId())
		}
	})
}

func TestABurstDoesNotWaitBehindAnotherTenantsDump(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		h := newHarness(t, b)
		// Left to their names, these two would share a partition.
		require.Equal(t, leastLoaded([]int64{0, 0}, "dump"), leastLoaded([]int64{0, 0}, "broad"))
		h.subscribe("dump", 1, "")
		h.subscribe("broad", 100, "")
		h.publish("dump", 2000, "1")
		h.publish("broad", 1, text(100_000))
		startOn(t, b, h.store)
		assert.Less(t, h.ahead("broad"), 1000)
	})
}

func TestOverflowOfAnErasedTenantIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Virtual time starts before the earliest time that an id can hold.
		time.Sleep(time.Until(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)))
		h := newHarness(t, kafkatest.Fake(t))
		h.subscribe("acme", 1, "")
		h.publish("acme", 2000, "1")
		startOn(t, h.Broker, h.store)
		time.Sleep(5 * time.Second)
		_, err := h.store.Erasures.Erase(t.Context(), "acme", time.Now(), controldb.AuditEntry{ID: ids.Audit.New(time.Now())})
		require.NoError(t, err)
		h.subscribe("acme", 1, "")
		made, logged := h.records(h.Prefix.Deliveries()), h.records(h.Prefix.Log())
		require.Less(t, made, 2000)

		h.send(false)
		time.Sleep(10 * time.Second)
		assert.Equal(t, made, h.records(h.Prefix.Deliveries()))
		assert.Equal(t, logged, h.records(h.Prefix.Log()))
	})
}

func TestFanOutAsksNothingOnceOverflowIsEmpty(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		h := newHarness(t, b)
		h.subscribe("noisy", 1, "")
		h.publish("noisy", 1000, "1")
		startOn(t, b, h.store)
		h.send(false)
		h.awaitSent(1000)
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
		// Each event costs more than a whole budget, so it overflows however far a slow machine lets that refill.
		const endpoints = sendingBurst + 1
		const events = pacedDeliveries/endpoints + 2
		const each = events * endpoints
		h := newHarness(t, b)
		startOn(t, b, h.store)
		dump := func(tenant string) {
			h.subscribe(tenant, endpoints, "")
			h.publish(tenant, events, "1")
		}
		// Without a sender these stay in the first two partitions.
		dump("first")
		dump("second")
		require.Eventually(t, func() bool { return h.records(b.Prefix.Overflow()) == 2*events }, kafkatest.Timeout, 20*time.Millisecond)
		added, err := b.Admin().CreatePartitions(t.Context(), 1, b.Prefix.Overflow())
		require.NoError(t, errors.Join(err, added.Error()))
		// Longer than the client caches metadata for admin requests.
		time.Sleep(6 * time.Second)

		dump("third")
		require.Eventually(t, func() bool {
			ends, err := b.Admin().ListEndOffsets(t.Context(), b.Prefix.Overflow())
			return err == nil && ends[b.Prefix.Overflow()][2].Offset > 0
		}, 10*time.Second, 20*time.Millisecond)
		h.send(false)
		assert.Equal(t, 3*each, distinct(h.awaitSent(3*each)))
	})
}

func TestOverflowKeepsUpWithATenantThatPublishesInLargeBatches(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const batches, each = 40, sendingBurst + 50
		h := newHarness(t, b)
		h.subscribe("big", 1, "")
		startOn(t, b, h.store)
		h.send(false)
		time.Sleep(5 * time.Second)
		for range batches {
			h.publish("big", each, "1")
			time.Sleep(90 * time.Millisecond)
		}
		assert.Positive(t, h.records(b.Prefix.Overflow()))
		assert.Greater(t, h.records(b.Prefix.Deliveries()), (batches-3)*each)
	})
}

func TestReplicasThatComeAndGoWithinEventsRepeatNothing(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const endpoints, events = 100, 3
		h := newHarness(t, b)
		for _, tenant := range []string{"first", "second"} {
			h.subscribe(tenant, endpoints, "")
			h.publish(tenant, events, text(100_000))
		}
		// Without a sender, each owner gets only so far.
		stop := startOn(t, b, h.store)
		for range 3 {
			time.Sleep(5 * time.Second)
			stopNext := startOn(t, b, h.store)
			time.Sleep(5 * time.Second)
			stop()
			stop = stopNext
		}
		require.Less(t, h.records(b.Prefix.Deliveries()), 2*endpoints*events)

		h.send(false)
		assert.Equal(t, 2*endpoints*events, distinct(h.awaitSent(2*endpoints*events)))
		stop()
		assert.Equal(t, 2*endpoints*events, h.records(b.Prefix.Deliveries()))
	})
}
