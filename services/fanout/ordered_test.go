package fanout

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// orderHarness knows in which order each key's deliveries must first appear.
type orderHarness struct {
	*harness
	source *orders
	// keys have the topic, partition and key of their records.
	keys      []kgo.Record
	endpoints map[string][]*endpoint.Endpoint
	unsent    []*kgo.Record
	published int
	want      map[orderedKey][]string
}

type orderedKey struct {
	endpointID, key string
	// partition is that of the deliveries topic.
	partition int32
}

func withOrder(t *testing.T, test func(*orderHarness)) {
	withRealDates(t, func(h *harness) { test(newOrderHarness(h)) })
}

func newOrderHarness(h *harness) *orderHarness {
	source, events := newOrders(h.t, h.Broker), h.Prefix.Events()
	source.store = h.store
	source.create()
	return &orderHarness{harness: h, source: source, endpoints: map[string][]*endpoint.Endpoint{}, want: map[orderedKey][]string{}, keys: []kgo.Record{
		{Topic: events, Key: []byte("first")}, {Topic: events}, {Topic: events, Partition: 1, Key: []byte("second")},
		{Topic: source.topic, Key: []byte("of-source")},
	}}
}

func (h *orderHarness) subscribeInOrder(tenant string, endpoints int) {
	for i := range endpoints {
		e := &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Ordered: true, Partition: int32(i % 2)}
		require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.store.Endpoints, e))
		h.endpoints[tenant] = append(h.endpoints[tenant], e)
	}
}

// replica is a fan-out process.
type replica struct {
	link *kafkatest.Link
	stop func()
}

func (h *orderHarness) startReplica(adjustments ...func(*fanout)) *replica {
	link := h.NewLink()
	config := h.source.config(`sources: [{topic: ` + h.source.topic + `, start: earliest, format: hookferry}]`)
	config.Kafka, config.Drain = h.NewWriter(h.t, func(c *kafka.Cluster) { *c = link.Cluster }), time.Second
	f := newFanout(config)
	for _, adjust := range adjustments {
		adjust(f)
	}
	return &replica{link, kafkatest.Start(h.t, f.run)}
}

// kill ends the only replica without the commits for what it does during meanwhile, and without its last writes.
func (h *orderHarness) kill(r *replica, meanwhile func()) {
	var losesWrites, dead atomic.Bool
	h.Fake.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		if dead.Load() {
			h.Fake.DropControl()
			return nil, nil, false
		}
		h.Fake.KeepControl()
		if commit, ok := request.(*kmsg.OffsetCommitRequest); ok && commit.Group == h.Prefix.Group(topics.Fanout) {
			return commit.ResponseKind(), nil, true
		}
		if request.Key() == kmsg.Produce.Int16() && losesWrites.Load() {
			return nil, errors.New("lost"), true
		}
		return nil, nil, false
	})
	meanwhile()
	time.Sleep(time.Millisecond)
	losesWrites.Store(true)
	r.stop()
	r.link.Cut()
	dead.Store(true)
}

// add prepares an event for flush.
func (h *orderHarness) add(key, size int, tenants ...string) {
	h.published++
	record, id := h.keys[key], strconv.Itoa(h.published)
	audience, _ := json.Marshal(tenants)
	if len(tenants) == 1 {
		audience, _ = json.Marshal(tenants[0])
	}
	record.Value = fmt.Appendf(nil, `{"tenant": %s, "type": "order.paid", "id": %q, "data": %s}`, audience, id, text(size))
	h.unsent = append(h.unsent, &record)
	if tenants[0] == "*" {
		tenants = slices.Collect(maps.Keys(h.endpoints))
	}
	for _, tenant := range tenants {
		for _, e := range h.endpoints[tenant] {
			at := orderedKey{e.ID, eventrule.HideOrderingKey(string(record.Key)), e.Partition}
			h.want[at] = append(h.want[at], id)
		}
	}
}

func (h *orderHarness) flush() {
	require.NoError(h.t, h.source.producer.ProduceSync(h.t.Context(), h.unsent...).FirstErr())
	h.unsent = nil
}

// burst has more events than the tenant's budget and the pacer let through while no sender runs.
func (h *orderHarness) burst(tenant string) {
	for range 2 * (sendingBurst + pacedPerEndpoint) {
		h.add(0, 0, tenant)
	}
	h.flush()
}

func longList(tenants ...string) []string {
	for i := range maxShortList {
		tenants = append(tenants, fmt.Sprint("other-", i))
	}
	return tenants
}

func (h *orderHarness) requireAllInOrder() {
	h.t.Helper()
	missing := 0
	for _, events := range h.want {
		missing += len(events)
	}
	client, seen, got := h.Client(h.t, kgo.ConsumeTopics(h.Prefix.Deliveries())), map[string]bool{}, map[orderedKey]int{}
	for missing > 0 {
		record := kafkatest.Poll(h.t, client, 1, 2*kafkatest.Timeout)[0]
		d, err := topics.DecodeDelivery(record.Value)
		require.NoError(h.t, err)
		require.Equal(h.t, h.endpoints[d.GetEvent().GetTenant()] != nil, d.GetOrdered())
		if !d.GetOrdered() {
			require.Empty(h.t, d.GetEvent().GetOrderingKey(), "only a subscriber that uses the record's key gets it")
		} else if !seen[d.GetId()] {
			at := orderedKey{d.GetEndpointId(), eventrule.HideOrderingKey(d.GetEvent().GetOrderingKey()), record.Partition}
			require.Less(h.t, got[at], len(h.want[at]), "%v", at)
			require.Equal(h.t, h.want[at][got[at]], d.GetEvent().GetId(), "%v", at)
			seen[d.GetId()], got[at], missing = true, got[at]+1, missing-1
		}
	}
}

func TestTheNextOwnerKeepsATenantBehindItsOverflowAndNoOther(t *testing.T) {
	for _, name := range []string{"stop", "crash"} {
		t.Run(name, func(t *testing.T) {
			withOrder(t, func(h *orderHarness) {
				h.subscribeInOrder("busy", 1)
				h.subscribeInOrder("quiet", 1)
				h.burst("busy")
				// The second owner gets no event, and must still pass on what it has inherited.
				for range 2 {
					owner := h.startReplica()
					time.Sleep(10 * time.Second)
					if name == "crash" {
						h.kill(owner, func() {})
					}
					owner.stop()
				}
				overflowed := h.records(h.Prefix.Overflow())
				h.add(0, 0, "busy")
				h.add(0, 0, "quiet")
				h.flush()
				h.startReplica()
				h.ahead("quiet")
				h.send(false)
				h.requireAllInOrder()
				assert.Equal(h.t, overflowed+1, h.records(h.Prefix.Overflow()))

				time.Sleep(5 * time.Second)
				commits, err := h.Admin().FetchOffsets(h.t.Context(), h.Prefix.Group(topics.Fanout))
				require.NoError(h.t, err)
				assert.Empty(h.t, commits[h.Prefix.Events()][0].Metadata, "nothing is left in overflow")
			})
		})
	}
}

func TestSharedEventsKeepTheirPlaceAmongATenantsOwn(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		h.subscribeInOrder("busy", 1)
		h.subscribeInOrder("quiet", 1)
		h.subscribe("unordered", 1, "")
		h.burst("busy")
		// The size takes the later ones beyond the long lists' budget.
		const rounds, size = 5, 512 << 10
		for range rounds {
			for _, audience := range [][]string{{"*"}, {"quiet"}, longList("busy", "quiet", "unordered"), {"busy", "quiet"}, {"busy"}} {
				h.add(0, size, audience...)
			}
		}
		h.flush()
		h.startReplica()
		h.send(false)
		h.requireAllInOrder()
		time.Sleep(5 * time.Second)
		written := h.written()
		assert.Len(h.t, written, distinct(written), "no tenant gets a second copy")
		assert.Len(h.t, written, 2*(sendingBurst+pacedPerEndpoint)+rounds*(3+1+3+2+1))
	})
}

func TestACopyBeyondTheListsBudgetWaitsInItsTenantsOverflow(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		const size = 512 << 10
		tenants := 2 * int(listBurst/copyCost(size))
		for i := range tenants {
			h.subscribeInOrder(fmt.Sprint("t", i), 1)
		}
		h.add(0, size, "*")
		h.flush()
		time.Sleep(2 * clockSkew)
		h.subscribe("t9", 1, "")
		h.startReplica()
		time.Sleep(5 * time.Second)
		assert.Greater(h.t, h.records(h.Prefix.Overflow()), tenants/3)
		for tenant := range h.endpoints {
			h.add(0, 0, tenant)
		}
		h.flush()
		time.Sleep(time.Second)
		h.send(false)
		time.Sleep(10 * time.Second)
		last := map[string]string{}
		for _, d := range h.written() {
			require.True(h.t, d.GetOrdered() || d.GetEvent().GetId() != "1", "an endpoint that is newer than the broadcast does not get it")
			if d.GetOrdered() {
				require.Equal(h.t, last[d.GetEndpointId()] == "", d.GetEvent().GetId() == "1")
				last[d.GetEndpointId()] = d.GetEvent().GetId()
			}
		}
		assert.Len(h.t, last, tenants)
	})
}

func TestASharedEventIsCopiedEarlyOnlyForAnOrderedSubscriber(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		const size = 512 << 10
		var tenants []string
		for i := range 2 * int(listBurst/copyCost(size)) {
			tenants = append(tenants, fmt.Sprint("t", i))
			h.subscribe(tenants[i], 1, "")
			e := &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: tenants[i], Ordered: true, EventTypes: []string{"payment.*"}}
			require.NoError(h.t, storetest.AddEndpoint(h.t.Context(), h.store.Endpoints, e))
		}
		h.add(0, size, "*")
		h.add(0, size, tenants...)
		h.flush()
		h.startReplica()
		h.send(false)
		h.awaitSent(2 * len(tenants))
		assert.Equal(h.t, 2, h.records(h.Prefix.Overflow()))
	})
}

func TestABroadcastsRecordsReachEachOtherTenantOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all, copied, others []string
		every, rest := rapid.IntRange(1, 3).Draw(t, "every"), rapid.IntRange(0, 2).Draw(t, "rest")
		for i := range rapid.SampledFrom([]int{0, 1, 5, 1000, 2001, 4000}).Draw(t, "tenants") {
			tenant := strconv.Itoa(10_000 + i)
			if all = append(all, tenant); i%every == rest {
				copied = append(copied, tenant)
			} else {
				others = append(others, tenant)
			}
		}
		var got []string
		for _, record := range withAudiences(&kgo.Record{}, copied) {
			got = append(got, audienceOf(record).among(all)...)
		}
		require.True(t, slices.Equal(others, got))
	})
}

func TestOverflowGroupsSurviveACommit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := overflowGroups{}
		partitions := rapid.IntRange(1, maxGroupPartitions).Draw(t, "partitions")
		step, last := rapid.IntRange(1, 300).Draw(t, "step"), rapid.Int64Range(groupCount, math.MaxInt64-1).Draw(t, "last")
		for number := 0; number < groupCount; number += step {
			groups[number] = newOverflowGroup(int32(number%partitions), last-int64(number))
		}
		state := groups.encode()
		require.LessOrEqual(t, len(state), consumer.MaxStateBytes)
		decoded := decodeGroups(state)
		require.Len(t, decoded, len(groups))
		for number, g := range groups {
			require.Equal(t, g.partition, decoded[number].partition)
			require.GreaterOrEqual(t, decoded[number].inherited, g.inherited)
		}
		require.LessOrEqual(t, len(decodeGroups(state[:rapid.IntRange(0, len(state)).Draw(t, "cut")])), len(groups))
	})
}
