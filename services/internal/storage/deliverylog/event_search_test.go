package deliverylog_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func refsOfEvents(events []*deliverylog.Event) (refs []string) {
	for _, e := range events {
		refs = append(refs, e.Ref)
	}
	return refs
}

// grepEvents follows the cursors to the end. It also returns how many pages stopped early.
func grepEvents(t *testing.T, log deliverylog.Log, text string, filter deliverylog.EventFilter, limit int, stop time.Time) (refs []string, stops int) {
	t.Helper()
	for page := (storage.Page{Limit: limit}); ; {
		found, err := log.GrepEvents(t.Context(), deliverylog.NewText(text), filter, page, stop)
		require.NoError(t, err)
		if refs = append(refs, refsOfEvents(found.Items)...); found.StoppedEarly {
			stops++
		}
		require.Equal(t, found.Next != "" && len(found.Items) < limit, found.StoppedEarly)
		if found.Next == "" {
			return refs, stops
		}
		require.True(t, ids.Ref.Valid(found.Next), found.Next)
		require.Less(t, found.Next, page.UpperBound(), "every call gets on")
		page.Before = found.Next
	}
}

func TestEventsWithoutADeliveryAreFound(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var refs []string
		add := func(tenant, id, data string, keys ...string) {
			e := NewEvent(tenant, Noon.Add(-time.Duration(len(refs))*Day))
			e.Id, e.Data, e.SearchKeys, refs = id, []byte(data), keys, append(refs, e.Ref)
			Project(t, log, e.First())
			Project(t, log, e.First())
		}
		converted := eventrule.FitID("order.7")
		add("acme", "a-1", `{"to":"Zo\u00eb"}`, "A-1", "1042")
		add("other", "1042", `{"to":"zoë"}`)
		add("acme", converted, `{"to":"ZOË"}`, "1042")
		add("acme", "MixedCase", `{"to":"Zoë"}`)
		add("erased", "1042", `{"to":"Zoë"}`, "1042")
		require.NoError(t, log.RemovePayloads(t.Context(), "acme", refs[3:4]))
		require.NoError(t, log.Erase(t.Context(), storage.Erasure{Tenant: "erased", At: Noon}, nil))

		find := func(filter deliverylog.EventFilter, terms ...string) (found []string) {
			for page, more := (storage.Page{Limit: 1}), true; more; more = page.Before != "" {
				list, err := log.FindEvents(t.Context(), terms, filter, page)
				require.NoError(t, err)
				found, page.Before = append(found, refsOfEvents(list.Items)...), list.Next
			}
			return found
		}
		all := deliverylog.EventFilter{}
		assert.Equal(t, refs[:1], find(all, "A-1"), "by both its id and a key")
		assert.Equal(t, refs[2:4], find(all, "order.7", "mixedcase"), "a removed payload leaves the id")
		assert.Empty(t, find(all, "104", "%", "\x00"))
		for filter, want := range map[deliverylog.EventFilter][]string{
			all: refs[:3], {Tenant: "acme"}: {refs[0], refs[2]}, {Since: Noon.Add(-Day)}: refs[:2], {Until: Noon.Add(-Day)}: refs[2:3], {Tenant: "erased"}: nil,
		} {
			assert.Equal(t, want, find(filter, "1042"), filter)
			for _, limit := range []int{1, 50} {
				byText, stops := grepEvents(t, log, "zoë", filter, limit, plentyOfTime())
				assert.Equal(t, want, byText, filter)
				assert.Zero(t, stops)
			}
		}
	})
}

func TestASearchOfEventsGoesOnWhereItStopped(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var entries []*hookferryv1.LogEntry
		var want, ofFirst []string
		for i := range 2500 {
			e := NewEvent(fmt.Sprint("tenant-", i%2), Noon.Add(-time.Duration(i)*time.Minute))
			e.SearchKeys = []string{"common"}
			if i%127 == 0 {
				e.Data, want = []byte(`"needle"`), append(want, e.Ref)
				if i%2 == 0 {
					ofFirst = append(ofFirst, e.Ref)
				}
			}
			entries = append(entries, e.First())
		}
		Project(t, log, entries...)
		found, stops := grepEvents(t, log, "needle", deliverylog.EventFilter{}, 50, time.Time{})
		assert.Equal(t, want, found)
		assert.Positive(t, stops)
		found, _ = grepEvents(t, log, "needle", deliverylog.EventFilter{Tenant: "tenant-0"}, 3, time.Time{})
		assert.Equal(t, ofFirst, found)

		list, err := log.FindEvents(t.Context(), []string{"common"}, deliverylog.EventFilter{}, storage.Page{Before: entries[9].GetEventRef(), Limit: 2})
		require.NoError(t, err)
		assert.Equal(t, []string{entries[10].GetEventRef(), entries[11].GetEventRef()}, refsOfEvents(list.Items))
		assert.Equal(t, entries[11].GetEventRef(), list.Next)
		list, err = log.FindEvents(t.Context(), []string{"common"}, deliverylog.EventFilter{}, storage.Page{Before: entries[2498].GetEventRef(), Limit: 2})
		require.NoError(t, err)
		assert.Equal(t, []string{entries[2499].GetEventRef()}, refsOfEvents(list.Items))
	})
}

func TestLargePayloadsEndAStepOfAnEventSearchEarly(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		var want []string
		for i := range 20 {
			e := NewEvent("acme", Noon.Add(-time.Duration(i)*time.Second))
			e.Data, want = append(bytes.Repeat([]byte(" "), 1<<20), `"needle"`...), append(want, e.Ref)
			Project(t, s.Log, e.First())
		}
		found, stops := grepEvents(t, s.Log, "needle", deliverylog.EventFilter{}, 50, time.Time{})
		assert.Equal(t, want, found)
		assert.Equal(t, 1, stops)
	})
}

func TestAnOutcomeCountsEachEndpointOnce(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		sent, unwanted := NewEvent("acme", Noon), NewEvent("acme", Noon.Add(-time.Second))
		Project(t, log, sent.First(), unwanted.First())
		for _, statuses := range [][]delivery.Status{{Delivered}, {Failed, Delivered, Pending}, {Failed, Pending}, {Failed, Skipped}, {Failed}, {Failed}, {Skipped}} {
			endpointID := ids.Endpoint.New(Noon)
			for replay, status := range statuses {
				queued := NewState(Noon.Add(time.Duration(replay)*Day), Pending)
				queued.EndpointId = endpointID
				Project(t, log, sent.Update(queued))
				Project(t, log, sent.Update(Attempted(queued, 1, status)))
			}
		}
		list, err := log.FindEvents(t.Context(), []string{sent.Id, unwanted.Id}, deliverylog.EventFilter{}, storage.Page{Limit: 5})
		require.NoError(t, err)
		outcomes, err := log.Outcomes(t.Context(), list.Items)
		require.NoError(t, err)
		assert.Equal(t, map[string]deliverylog.Outcome{sent.Ref: {Delivered: 2, Pending: 1, Failed: 3, Skipped: 1}}, outcomes)

		require.NoError(t, log.AddDeliveries(t.Context(), list.Items))
		assert.Len(t, list.Items[0].Deliveries, 11)
		assert.Equal(t, []int64{11, 0}, []int64{list.Items[0].DeliveryCount, list.Items[1].DeliveryCount})
	})
}

func TestAnEventWithoutADeliveryIsKeptAsLongAsTheLog(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		e := NewEvent("acme", Noon)
		Project(t, log, e.First())
		for _, age := range []time.Duration{Retention - time.Hour, Retention + 2*Day} {
			_, err := log.Expire(t.Context(), Noon.Add(age), Retention)
			require.NoError(t, err)
			found, _ := grepEvents(t, log, "{}", deliverylog.EventFilter{}, 5, plentyOfTime())
			assert.Equal(t, age < Retention, len(found) == 1, age)
		}
	})
}
