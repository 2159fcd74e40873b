package deliverylog_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

var statuses = []hookferryv1.DeliveryStatus{Pending, Skipped, Failed, Delivered}

// searchable is one delivery of the log that the filters are tried on.
type searchable struct {
	event Event
	state *hookferryv1.DeliveryState
	at    time.Time
}

func (d searchable) matches(f deliverylog.Filter) bool {
	unsetOr := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return f.Tenant == d.event.Tenant && unsetOr(f.EndpointID, d.state.GetEndpointId()) &&
		unsetOr(f.EventType, d.event.Type) && unsetOr(f.EventID, d.event.Id) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, d.state.GetStatus())) &&
		(!f.NotReplayed || d.state.GetReplayedBy() == "") &&
		!d.at.Before(f.Since) && (f.Until.IsZero() || d.at.Before(f.Until))
}

// fillLog logs deliveries a millisecond apart, across the end of a second, and returns them newest first.
func fillLog(t *testing.T, log deliverylog.Log, endpoints map[string][]string) []searchable {
	t.Helper()
	var all []searchable
	var entries []*hookferryv1.LogEntry
	at := Noon.Add(-50 * time.Millisecond)
	for i := range 60 {
		e := NewEvent([]string{"acme", "other"}[i%2], at)
		e.Type, e.Id = fmt.Sprint("type", i%3), fmt.Sprint("id", i%5)
		for j, endpointID := range endpoints[e.Tenant] {
			state := NewState(at, statuses[(i/2+j)%len(statuses)])
			state.EndpointId = endpointID
			if i%7 < 2 {
				state.ReplayedBy = ids.Delivery.New(at)
			}
			all, entries = append(all, searchable{e, state, at}), append(entries, e.First(state))
			at = at.Add(time.Millisecond)
		}
	}
	Project(t, log, entries...)
	slices.Reverse(all)
	return all
}

// wideCount is enough types or endpoints that an engine may search them in another way. sqllog does from 50 on.
const wideCount = 60

// widen gives the endpoint many types, and the type many endpoints, before all else in the log. It returns them newest first.
func widen(t *testing.T, log deliverylog.Log, endpointID, eventType string) (all []searchable) {
	t.Helper()
	var entries []*hookferryv1.LogEntry
	for i := range 2 * wideCount {
		at := Noon.Add(-time.Duration(i+1) * time.Second)
		e, state := NewEvent("acme", at), NewState(at, statuses[i/2%len(statuses)])
		if e.Type, state.EndpointId = fmt.Sprint("rare", i), endpointID; i%2 == 0 {
			e.Type, state.EndpointId = eventType, ids.Endpoint.New(Noon)
		}
		all, entries = append(all, searchable{e, state, at}), append(entries, e.First(state))
	}
	Project(t, log, entries...)
	return all
}

func TestListIsTheSameBeforeAndAfterOptimize(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		entries := []*hookferryv1.LogEntry{OfType("other", ids.Endpoint.New(Noon), Noon, Failed)}
		for i := range MoreThanAChunk {
			entries = append(entries, OfType(fmt.Sprint("type.", i), SomeEndpoint, Noon, statuses[i%len(statuses)]))
		}
		Project(t, log, entries...)
		filter := deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint, Statuses: []hookferryv1.DeliveryStatus{Failed}}
		before := ListAll(t, log, filter, 100)
		require.Len(t, before, MoreThanAChunk/len(statuses))
		require.NoError(t, log.Optimize(t.Context()))
		require.Equal(t, before, ListAll(t, log, filter, 100))
	})
}

func TestListPagesThroughTheMatchesOfAnyFilter(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		first, second, theirs := ids.Endpoint.New(Noon), ids.Endpoint.New(Noon), ids.Endpoint.New(Noon)
		all := append(fillLog(t, log, map[string][]string{"acme": {first, second}, "other": {theirs}}), widen(t, log, first, "type0")...)
		require.NoError(t, log.Optimize(t.Context()))
		rapid.Check(t, func(draw *rapid.T) {
			oneOf := func(label string, values ...string) string { return rapid.SampledFrom(values).Draw(draw, label) }
			moment := func(label string) time.Time {
				if rapid.Bool().Draw(draw, "no "+label) {
					return time.Time{}
				}
				return all[rapid.IntRange(0, len(all)-1).Draw(draw, label)].at
			}
			filter := deliverylog.Filter{
				Tenant:      oneOf("tenant", "acme", "acme", "other"),
				EndpointID:  oneOf("endpoint", "", "", first, second, theirs),
				EventType:   oneOf("type", "", "", "type0", "type1"),
				EventID:     oneOf("event", "", "", "id0", "id1"),
				Statuses:    rapid.SliceOfN(rapid.SampledFrom(statuses), 0, 3).Draw(draw, "statuses"),
				NotReplayed: rapid.Bool().Draw(draw, "not replayed"),
				Since:       moment("since"),
				Until:       moment("until"),
			}
			var want []string
			for _, d := range all {
				if d.matches(filter) {
					want = append(want, d.state.GetId())
				}
			}
			require.Equal(draw, want, ListAll(draw, log, filter, rapid.IntRange(1, 20).Draw(draw, "limit")))
		})
	})
}

// logFailures logs twelve deliveries that match the filter, among others that nearly do. It returns their ids, oldest first.
func logFailures(t *testing.T, log deliverylog.Log) (filter deliverylog.Filter, matches []string) {
	t.Helper()
	filter = deliverylog.Filter{
		Tenant: "acme", EndpointID: SomeEndpoint, Statuses: []hookferryv1.DeliveryStatus{Failed, Skipped},
		NotReplayed: true, Since: Noon.Add(-time.Hour), Until: Noon,
	}
	for minute := range 12 {
		at := filter.Since.Add(time.Duration(minute) * time.Minute)
		wanted := NewState(at, filter.Statuses[minute%2])
		test, replayed, elsewhere := NewState(at, Failed), NewState(at, Failed), NewState(at, Failed)
		test.Test, replayed.ReplayedBy, elsewhere.EndpointId = true, ids.Delivery.New(Noon), ids.Endpoint.New(Noon)
		e := NewEvent("acme", at)
		e.Type = []string{"a", "b", "c"}[minute%3]
		Project(t, log, e.First(wanted, test, replayed, elsewhere, NewState(at, Delivered), NewState(at, Pending)))
		matches = append(matches, wanted.GetId())
	}
	Project(t, log, NewEvent("acme", Noon).First(NewState(filter.Since.Add(-time.Millisecond), Failed), NewState(filter.Until, Failed)))
	return filter, matches
}

func TestIDsScansInEitherOrder(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		filter, all := logFailures(t, log)
		for scan, want := range map[deliverylog.Scan][]string{
			{Limit: 5}:                                   all[:5],
			{Limit: 5, After: all[0]}:                    all[1:6],
			{Limit: 5, After: all[9]}:                    all[10:],
			{Limit: 5, After: all[11]}:                   nil,
			{Limit: 3, NewestFirst: true}:                {all[11], all[10], all[9]},
			{Limit: 3, NewestFirst: true, After: all[9]}: {all[11], all[10]},
		} {
			found, err := log.IDs(t.Context(), filter, scan)
			require.NoError(t, err)
			assert.True(t, slices.Equal(want, found), "%+v: want %v, got %v", scan, want, found)
		}
	})
}

func TestCountStopsAtItsLimit(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		filter, _ := logFailures(t, log)
		count := func(atMost int64) int64 {
			count, err := log.Count(t.Context(), filter, atMost)
			require.NoError(t, err)
			return count
		}
		assert.EqualValues(t, 5, count(5))
		assert.EqualValues(t, 12, count(math.MaxInt64))
		filter.Tenant = "other"
		assert.Zero(t, count(5))
	})
}

func TestEventsListsEachPublicationOfAnIDNewestFirst(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		later := Noon.Add(time.Second)
		first, again, theirs := NewEvent("acme", Noon), NewEvent("acme", later), NewEvent("other", later.Add(time.Second))
		again.Id, theirs.Id = first.Id, first.Id
		older, newer := NewState(Noon, Failed), NewState(later, Delivered)
		Project(t, log, first.First(older, newer), again.First(), theirs.First(), NewEvent("acme", Noon).First())
		list := func(tenant string, page storage.Page) (list storage.List[*deliverylog.Event], refs []string) {
			list, err := log.Events(t.Context(), first.Id, tenant, page)
			require.NoError(t, err)
			for _, e := range list.Items {
				refs = append(refs, e.Ref)
			}
			return list, refs
		}

		_, refs := list("acme", storage.Page{Limit: 10})
		assert.Equal(t, []string{again.Ref, first.Ref}, refs)
		page, refs := list("", storage.Page{Limit: 2})
		assert.Equal(t, []string{theirs.Ref, again.Ref}, refs)
		page, refs = list("", storage.Page{Limit: 2, Before: page.Next})
		require.Equal(t, []string{first.Ref}, refs)
		assert.Empty(t, page.Next)

		got := page.Items[0]
		require.Len(t, got.Deliveries, 2)
		RequireSame(t, newer, got.Deliveries[0].State)
		RequireSame(t, older, got.Deliveries[1].State)
		got.Deliveries = nil
		assert.Equal(t, &deliverylog.Event{Ref: first.Ref, ID: first.Id, Tenant: "acme", Type: first.Type, OccurredAt: Noon, DeliveryCount: 2}, got)
	})
}

func TestNextTenantWalksTheTenantsThatHaveDeliveries(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		for _, tenant := range []string{"initech", "acme", "acme"} {
			state := NewState(Noon, Pending)
			state.EndpointId = ids.Endpoint.New(Noon)
			Project(t, log, NewEvent(tenant, Noon).First(state))
		}
		Project(t, log, NewEvent("globex", Noon).First())

		for after, want := range map[string]string{"": "acme", "acme": "initech", "b": "initech"} {
			next, err := log.NextTenant(t.Context(), after)
			require.NoError(t, err)
			assert.Equal(t, want, next)
		}
		_, err := log.NextTenant(t.Context(), "initech")
		assert.ErrorIs(t, err, storage.ErrNotFound)
	})
}
