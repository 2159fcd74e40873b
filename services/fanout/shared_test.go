package fanout

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// withRealDates runs a test in virtual time, which starts before the earliest time that an id can hold.
func withRealDates(t *testing.T, test func(*harness)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)))
		test(newHarness(t, kafkatest.Fake(t)))
	})
}

// addTenants gives each of count tenants its endpoints, and returns their names in order.
func (h *harness) addTenants(count, endpoints int, filter string) (tenants []string) {
	for i := range count {
		tenants = append(tenants, fmt.Sprintf("t%04d", i))
	}
	require.NoError(h.t, h.store.Endpoints.Batch(h.t.Context(), false, func(batch *controldb.EndpointBatch) error {
		for _, tenant := range slices.Repeat(tenants, endpoints) {
			if err := batch.Create(h.t.Context(), &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Filter: filter}, 1000); err != nil {
				return err
			}
		}
		return nil
	}))
	return tenants
}

// publishTo broadcasts if tenants is nil. The event is behind all that was published before.
func (h *harness) publishTo(tenants []string, id, data string, headers ...kgo.RecordHeader) {
	tenant := []byte(`"*"`)
	if tenants != nil {
		tenant, _ = json.Marshal(tenants)
	}
	record := h.event("", 0, "")
	record.Value, record.Headers = fmt.Appendf(nil, `{"tenant": %s, "type": "order.paid", "id": %q, "data": %s}`, tenant, id, data), headers
	require.NoError(h.t, h.Write(h.t.Context(), record))
}

// written reads the deliveries topic, for which no sender need run.
func (h *harness) written() (all []*hookferryv1.Delivery) {
	for _, record := range h.Read(h.t, h.Prefix.Deliveries(), h.records(h.Prefix.Deliveries())) {
		d, err := topics.DecodeDelivery(record.Value)
		require.NoError(h.t, err)
		all = append(all, d)
	}
	return all
}

// loggedPayloads has the tenant of each log entry that has a payload.
func (h *harness) loggedPayloads() (tenants []string) {
	for _, record := range h.Read(h.t, h.Prefix.Log(), h.records(h.Prefix.Log())) {
		entry, err := topics.DecodeLogEntry(record.Value)
		require.NoError(h.t, err)
		if len(entry.GetEvent().GetData()) > 0 {
			tenants = append(tenants, entry.GetEvent().GetTenant())
		}
	}
	slices.Sort(tenants)
	return tenants
}

// reached has the tenant of each delivery of an event, sorted.
func reached(deliveries []*hookferryv1.Delivery, eventID string) (tenants []string) {
	for _, d := range deliveries {
		if d.GetEvent().GetId() == eventID {
			tenants = append(tenants, d.GetEvent().GetTenant())
		}
	}
	slices.Sort(tenants)
	return tenants
}

// A crash can have a copy made on the direct path, in its tenant's overflow, and from a whole list in overflow.
func TestACopyIsTheSameOnEveryPathAndNamesNoOtherTenant(t *testing.T) {
	f := fanoutWithASource(t)
	rapid.Check(t, func(t *rapid.T) {
		tenants := rapid.SliceOfNDistinct(rapid.StringMatching(`tenant-[0-9]{1,3}-x`), 1, 12, rapid.ID).Draw(t, "tenants")
		record := f.Kafka.Prefix.EventRecord(&hookferryv1.Event{Tenants: tenants, Type: "paid", Data: []byte("1")})
		record.Key, record.Offset, record.Timestamp = []byte(tenants[0]), rapid.Int64Min(0).Draw(t, "offset"), time.UnixMilli(1.8e12)
		viaOverflow := func(e acceptedEvent) (acceptedEvent, *kgo.Record) {
			moved, err := f.overflowRecord(e)
			require.NoError(t, err)
			restored, err := f.restore(moved)
			require.NoError(t, err)
			return restored, moved
		}
		list, err := f.acceptFirst(record, record.Timestamp.Add(rapid.SampledFrom([]time.Duration{0, time.Hour}).Draw(t, "arrival")))
		require.NoError(t, err)
		movedList, _ := viaOverflow(list)

		refs := map[string]bool{list.deriveRef(): true}
		for _, tenant := range tenants {
			direct := list.copyFor(tenant)
			alone, moved := viaOverflow(direct)
			for _, other := range []acceptedEvent{alone, movedList.copyFor(tenant)} {
				require.True(t, proto.Equal(direct.Event, other.Event))
				require.Equal(t, direct.deriveRef(), other.deriveRef())
				require.Equal(t, direct.deriveID(ids.Delivery, "ep"), other.deriveID(ids.Delivery, "ep"))
			}
			for _, name := range tenants {
				require.Equal(t, name == tenant, bytes.Contains(slices.Concat(moved.Key, moved.Value), []byte(name)))
			}
			require.Equal(t, list.GetId(), direct.GetId())
			refs[direct.deriveRef()] = true
		}
		require.Len(t, refs, len(tenants)+1)
	})
}

func TestACheckpointSkipsOnlyWhatIsDone(t *testing.T) {
	f := fanoutWithASource(t)
	names := rapid.SliceOfNDistinct(rapid.StringMatching(`[ab][ab:]{0,2}`), 1, 8, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		listOf := func(tenants []string) acceptedEvent {
			return acceptedEvent{Event: &hookferryv1.Event{Tenants: tenants}, source: &kgo.Record{}}
		}
		before := f.openAt(listOf(names.Draw(t, "before")), "")
		for range rapid.IntRange(0, len(before.tenants)-1).Draw(t, "finished") {
			before.nextTenant()
		}
		before.lastDone = rapid.SampledFrom([]string{"", "ep_5"}).Draw(t, "endpoint")

		// A broadcast's tenants may have changed by the time that another replica takes over.
		now := names.Draw(t, "after")
		after := f.openAt(listOf(now), before.checkpoint())
		require.ElementsMatch(t, slices.DeleteFunc(slices.Clone(now), func(name string) bool { return name < before.tenants[0] }), after.tenants)
		require.Equal(t, before.lastDone != "" && slices.Contains(now, before.tenants[0]), after.lastDone != "")
	})
}

func TestABusyBuyerKeepsItsOrderAndDoesNotDelayTheSeller(t *testing.T) {
	withRealDates(t, func(h *harness) {
		const dump = 4 * sendingBurst
		h.subscribe("buyer", 1, "")
		h.subscribe("seller", 1, "")
		h.publish("buyer", dump, "1")
		h.publishTo([]string{"buyer", "seller", "no-endpoints"}, "sale", "1")
		startOn(h.t, h.Broker, h.store)
		time.Sleep(5 * time.Second)
		assert.Equal(h.t, []string{"seller"}, reached(h.written(), "sale"))

		h.send(false)
		ofBuyer := slices.DeleteFunc(h.awaitSent(dump+2), func(d *hookferryv1.Delivery) bool { return d.GetEvent().GetTenant() != "buyer" })
		assert.Equal(h.t, "sale", ofBuyer[dump].GetEvent().GetId())
		assert.Contains(h.t, h.loggedPayloads(), "no-endpoints")
	})
}

func TestARecordIsNotCommittedWhileACopyIsHeld(t *testing.T) {
	withRealDates(t, func(h *harness) {
		h.subscribe("buyer", 1, "")
		h.subscribe("seller", 1, "")
		h.publishTo([]string{"buyer", "seller"}, "sale", "1")
		cache := endpointcache.New(h.store)
		f := newFanout(Config{Kafka: h.Writer, Positions: h.store.Sources, EndpointCache: cache, Log: h.Log})
		f.startOverflow(h.t.Context(), "buyer").holding = true
		kafkatest.Start(h.t, func(ctx context.Context) error {
			return consumer.Run(ctx, consumer.Config{
				Cluster: h.Cluster, Service: topics.Fanout, Options: []kgo.Opt{kgo.ConsumeTopics(h.Prefix.Events())},
				PollRecords: pollRecords, Window: consumer.Window{Records: windowRecords, Bytes: 32 << 20},
			}, f.handle)
		})
		committed := func() (sum int64) {
			time.Sleep(5 * time.Second)
			offsets, err := h.Admin().FetchOffsets(h.t.Context(), h.Prefix.Group(topics.Fanout))
			require.NoError(h.t, err)
			offsets.Each(func(o kadm.OffsetResponse) { sum += max(o.At, 0) })
			return sum
		}
		assert.Zero(h.t, committed())
		assert.Equal(h.t, []string{"seller"}, reached(h.written(), "sale"))

		f.reviewOverflow(nil)
		assert.EqualValues(h.t, 1, committed())
	})
}

func TestABroadcastIsPacedAndResumesBesideABusyTenant(t *testing.T) {
	withRealDates(t, func(h *harness) {
		// With three endpoints each, steps end within tenants.
		const endpoints, dump = 3, 3 * sendingBurst
		tenants := h.addTenants(pacedShared, endpoints, "data == 1")
		// These two tenants' events are the first in both overflow partitions.
		for _, busy := range []string{"busy-1", "busy-2"} {
			h.subscribe(busy, 1, "data == 2")
			h.publish(busy, dump, "2")
		}
		h.publishTo(nil, "first", "1")
		h.publishTo(nil, "second", "1")
		for starts := 1; starts <= 2; starts++ {
			stop := startOn(h.t, h.Broker, h.store)
			time.Sleep(5 * time.Second)
			stop()
			assert.Len(h.t, reached(h.written(), "first"), starts*pacedShared)
			assert.Empty(h.t, reached(h.written(), "second"))
		}

		stop := startOn(h.t, h.Broker, h.store)
		h.send(false)
		total := 2*endpoints*len(tenants) + 2*dump
		sent := h.awaitSent(total)
		stop()
		assert.Equal(h.t, total, distinct(sent))
		assert.Equal(h.t, total, h.records(h.Prefix.Deliveries()))
		assert.Equal(h.t, tenants, slices.Compact(reached(sent, "second")))
		assert.Subset(h.t, slices.Compact(h.loggedPayloads()), tenants)
	})
}

func TestWhomASharedEventLeavesOut(t *testing.T) {
	withRealDates(t, func(h *harness) {
		long := append(h.addTenants(maxShortList, 0, ""), "erased", "kept", "skipped")
		for _, tenant := range []string{"erased", "kept", "skipped", eventrule.ReservedTenant} {
			h.subscribe(tenant, 1, "")
		}
		h.subscribe("filtering", 1, "false")
		other := &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: "elsewhere", EventTypes: endpoint.Subscription{"user.*"}}
		require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.store.Endpoints, other))
		skip := topics.WithSkippedTenants(nil, []string{"skipped"})
		h.publishTo(nil, "all", "1")
		h.publishTo(long[maxShortList:], "short", "1", skip...)
		for _, id := range []string{"long", "behind-it"} {
			h.publishTo(long, id, text(600_000), skip...)
		}
		published := time.Now()

		time.Sleep(2 * clockSkew)
		_, err := h.store.Erasures.Erase(h.t.Context(), "erased", time.Now(), controldb.AuditEntry{ID: ids.Audit.New(time.Now())})
		require.NoError(h.t, err)
		h.subscribe("erased", 1, "")
		h.subscribe("newer", 1, "")
		time.Sleep(time.Second)
		h.publishTo(nil, "republished", "1", topics.WithFirstArrival(nil, published)...)
		startOn(h.t, h.Broker, h.store)
		time.Sleep(5 * time.Second)

		written := h.written()
		for id, want := range map[string][]string{
			"all": {"kept", "skipped"}, "republished": {"kept", "skipped"}, "short": {"kept"}, "long": {"kept"}, "behind-it": {"kept"},
		} {
			assert.Equal(h.t, want, reached(written, id), id)
		}
		assert.Equal(h.t, append([]string{"kept", "skipped"}, long[:maxShortList]...), slices.Compact(h.loggedPayloads()))
	})
}
