package deliverylog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

var (
	ofAcme       = deliverylog.Filter{Tenant: "acme"}
	ofAllTenants = deliverylog.Filter{}
)

// findAll follows Find's pages to the end, and returns the deliveries' ids.
func findAll(t *testing.T, log deliverylog.Log, term string, filter deliverylog.Filter, limit int) (found []string) {
	t.Helper()
	for page := (storage.Page{Limit: limit}); ; {
		list, err := log.Find(t.Context(), term, filter, page)
		require.NoError(t, err)
		found = append(found, deliveryIDs(list.Items)...)
		if list.Next == "" {
			return found
		}
		require.Len(t, list.Items, limit, "only the last page may be short")
		page.Before = list.Next
	}
}

func deliveryIDs(deliveries []*deliverylog.Delivery) (found []string) {
	for _, d := range deliveries {
		found = append(found, d.State.GetId())
	}
	return found
}

// second is a time in the tests' day.
func second(n int) time.Time { return Noon.Add(time.Duration(n) * time.Second) }

// keyed is the entry of an event with search keys, and one delivery to an endpoint of its own.
func keyed(tenant string, at time.Time, keys ...string) *hookferryv1.LogEntry {
	e, state := NewEvent(tenant, at), NewState(at, Delivered)
	e.SearchKeys, state.EndpointId = keys, ids.Endpoint.New(at)
	return e.First(state)
}

// firstIDs returns the id of each entry's first delivery.
func firstIDs(entries ...*hookferryv1.LogEntry) (found []string) {
	for _, entry := range entries {
		found = append(found, entry.GetDeliveries()[0].GetId())
	}
	return found
}

func TestFindTakesAnyIDOrKey(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		const uuid = "0b9e6a52-7f3c-4d1e-9a55-c1d2e3f4a5b6"
		order, upper, converted := keyed("acme", second(1), "Order-1042", " ÄRGER ", "order-1042"), keyed("acme", second(2)), keyed("acme", second(3))
		namesake, theirs := keyed("acme", second(4), "order-1042"), keyed("globex", second(5), "ORDER-1042")
		upper.Event.Id, converted.Event.Id = strings.ToUpper(uuid), eventrule.ScopeID("77", "/shop")
		namesake.Event.Id, theirs.Event.Id = "order-1042", uuid
		Project(t, log, order, upper, converted, namesake, theirs)

		for term, want := range map[string][]*hookferryv1.LogEntry{
			"oRDER-1042": {theirs, namesake, order},
			"ärger":      {order},
			uuid:         {theirs, upper},
			"77":         {converted},

			order.GetEvent().GetId():                  {order},
			order.GetDeliveries()[0].GetId():          {order},
			order.GetDeliveries()[0].GetEndpointId():  {order},
			theirs.GetDeliveries()[0].GetId():         {theirs},
			theirs.GetDeliveries()[0].GetEndpointId(): {theirs},

			order.GetEventRef(): nil, ids.Delivery.New(Noon): nil, ids.Endpoint.New(Noon): nil,
			"order-104": nil, "1042": nil, "order_1042": nil, "order%": nil, "%": nil, ".*": nil, `' OR '1' = '1`: nil, `\`: nil, "a\x00\xff": nil,
		} {
			assert.Equal(t, firstIDs(want...), findAll(t, log, term, ofAllTenants, 2), "%q in all tenants", term)
			want = slices.DeleteFunc(want, func(entry *hookferryv1.LogEntry) bool { return entry == theirs })
			assert.Equal(t, firstIDs(want...), findAll(t, log, term, ofAcme, 1), "%q", term)
		}
	})
}

func TestSearchKeysAreShownAsGiven(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		keys := []string{"Order-1042", `50%_off "\'`, " Straße 🛒 ", "Order-1042", strings.Repeat("🛒", 128)}
		entry := keyed("acme", Noon, keys...)
		Project(t, log, entry)

		assert.Equal(t, keys, ReadDelivery(t, log, "acme", firstIDs(entry)[0]).Event.GetSearchKeys())
		events, err := log.Events(t.Context(), entry.GetEvent().GetId(), "acme", storage.Page{Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, keys, events.Items[0].SearchKeys)
		for _, key := range keys {
			list, err := log.Find(t.Context(), key, ofAcme, storage.Page{Limit: 10})
			require.NoError(t, err)
			require.Len(t, list.Items, 1, key)
			assert.Equal(t, keys, list.Items[0].Event.GetSearchKeys())
			assert.Empty(t, list.Items[0].Event.GetData())
		}
	})
}

func TestSearchKeysSurviveARepeatWithoutThem(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		for i, batches := range [][][]int{{{0}, {1}}, {{1}, {0}}, {{1, 0, 1}}} {
			key := fmt.Sprint("key-", i)
			with := keyed("acme", Noon, key)
			without := proto.CloneOf(with)
			without.Event.SearchKeys = nil
			for _, batch := range batches {
				var entries []*hookferryv1.LogEntry
				for _, which := range batch {
					entries = append(entries, []*hookferryv1.LogEntry{with, without}[which])
				}
				Project(t, log, entries...)
			}
			assert.Equal(t, firstIDs(with), findAll(t, log, key, ofAcme, 10), batches)
			assert.Equal(t, []string{key}, ReadDelivery(t, log, "acme", firstIDs(with)[0]).Event.GetSearchKeys(), batches)
		}
	})
}

func TestSearchKeysGoWithTheirEvent(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		expire(t, log, Noon, Retention)
		erased, reused := keyed("globex", Noon, "key"), keyed("globex", second(1), "key")
		expiring, pending := keyed("acme", second(2), "key"), keyed("acme", second(3), "key")
		pending.Deliveries[0].Status = Pending
		Project(t, log, erased, reused, expiring, pending)

		require.NoError(t, log.Erase(t.Context(), storage.Erasure{Tenant: "globex", At: Noon}, nil))
		assert.Equal(t, firstIDs(pending, expiring, reused), findAll(t, log, "key", ofAllTenants, 10))
		expire(t, log, Noon.Add(Retention+2*Day), Retention)
		assert.Equal(t, firstIDs(pending), findAll(t, log, "key", ofAllTenants, 10))
	})
}

// A search that matches every delivery must give what List gives, whatever the filter.
func TestFindAndGrepPageAndFilterAsListDoes(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		expire(t, log, Noon, Retention)
		const events = 150
		other := ids.Endpoint.New(Noon)
		var entries []*hookferryv1.LogEntry
		for i := range events {
			at := Noon.Add(time.Duration(i) * 20 * time.Minute)
			e, first, next := NewEvent("acme", at), NewState(at, delivery.Status(1+i%4)), NewState(at, Failed)
			e.Id, e.Type, e.SearchKeys, e.Data = fmt.Sprint("n-", i%40), fmt.Sprint("type.", i%3), []string{"common"}, fmt.Appendf(nil, `["common", %d]`, i)
			next.EndpointId, next.Test = other, i%11 == 0
			states := []*hookferryv1.DeliveryState{first, next}
			if i%25 == 2 {
				// The replays of old events are the newest deliveries of all.
				replay := NewState(Noon.Add(3*Day-time.Duration(i)*time.Second), Failed)
				replay.ReplayOf, first.ReplayedBy = first.GetId(), replay.GetId()
				states = append(states, replay)
			}
			theirs := keyed("globex", at, "common")
			theirs.Event.Data = e.GetData()
			entries = append(entries, e.First(states...), theirs, NewEvent("acme", at).Update(NewState(at, Delivered)))
		}
		Project(t, log, entries...)

		for name, filter := range map[string]deliverylog.Filter{
			"none":         {},
			"endpoint":     {EndpointID: other},
			"type":         {EventType: "type.1", Statuses: []delivery.Status{Failed, Pending}},
			"event":        {EventID: "n-2"},
			"not replayed": {NotReplayed: true, EndpointID: SomeEndpoint},
			"missed":       {Missed: true, EndpointID: SomeEndpoint, Statuses: []delivery.Status{Failed, Skipped}},
			"time":         {Since: Noon.Add(5 * time.Hour), Until: Noon.Add(20 * time.Hour)},
			"before":       {BeforeID: ids.Delivery.Floor(Noon.Add(3 * time.Hour))},
		} {
			filter.Tenant = "acme"
			want := ListAll(t, log, filter, 250)
			require.NotEmpty(t, want, name)
			limit := 1 + len(want)/4
			assert.Equal(t, want, findAll(t, log, "common", filter, limit), name)
			assert.Equal(t, want, grepAll(t, log, "common", filter, limit, plentyOfTime()), name)
		}

		want := append(ListAll(t, log, ofAcme, 250), ListAll(t, log, deliverylog.Filter{Tenant: "globex"}, 250)...)
		slices.Sort(want)
		slices.Reverse(want)
		assert.Equal(t, want, findAll(t, log, "common", ofAllTenants, 60))
		assert.Equal(t, want, grepAll(t, log, "common", ofAllTenants, 60, plentyOfTime()))

		newest, err := log.Find(t.Context(), "common", ofAcme, storage.Page{Limit: 8})
		require.NoError(t, err)
		assert.Equal(t, ListAll(t, log, ofAcme, 250)[:8], deliveryIDs(newest.Items))

		failed := deliverylog.Filter{Statuses: []delivery.Status{Failed}, EventType: "type.2"}
		want = ListAll(t, log, deliverylog.Filter{Tenant: "acme", Statuses: failed.Statuses, EventType: failed.EventType}, 250)
		assert.Equal(t, want, findAll(t, log, "common", failed, 30))
		assert.Equal(t, want, grepAll(t, log, "common", failed, 30, plentyOfTime()))
		assert.Empty(t, findAll(t, log, other, deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint}, 10))
	})
}

func TestIDsAreFoundInAnyCase(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		own, neighbour, timeless, mixed := keyed("acme", Noon), keyed("acme", Noon), keyed("acme", second(1)), keyed("acme", second(2))
		timeless.Event.Id, mixed.Event.Id = ids.Event.Derive(time.Time{}, 0, "idempotency key"), "pi_3NxAbC"
		Project(t, log, own, neighbour, timeless, mixed)

		for _, recase := range []func(string) string{strings.ToLower, strings.ToUpper, strings.Clone} {
			for id, kind := range map[string]ids.Kind{firstIDs(own)[0]: ids.Delivery, own.GetEvent().GetId(): ids.Event, timeless.GetEvent().GetId(): ids.Event} {
				spellings, err := log.Spellings(t.Context(), kind, recase(id))
				require.NoError(t, err)
				assert.Equal(t, []string{id}, spellings)
			}
			assert.Equal(t, firstIDs(mixed), findAll(t, log, recase("pi_3NxAbC"), ofAcme, 10))
		}
		for _, unknown := range []string{ids.Delivery.New(Noon), "dlv_" + strings.Repeat("z", 27), "dlv_" + strings.Repeat("0", 27), "dlv_" + strings.Repeat("a", 27)} {
			spellings, err := log.Spellings(t.Context(), ids.Delivery, unknown)
			require.NoError(t, err, unknown)
			assert.Empty(t, spellings, unknown)
		}
		assert.Empty(t, ReadDelivery(t, log, "acme", firstIDs(mixed)[0]).Event.GetSearchKeys())
	})
}

func TestOnlyAProducersIDInMixedCaseCostsAnIndexEntry(t *testing.T) {
	for id, want := range map[string][]string{"Order-1": {"order-1"}, "order-1": nil, "ORDER-1": nil, "1042": nil, ids.Event.New(Noon): nil} {
		assert.Equal(t, want, deliverylog.IndexedKeys(&hookferryv1.Event{Id: id}), id)
	}
}
