package deliverylog_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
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

// manyStreams is more than a search merges.
const manyStreams = 60

// widen gives the endpoint many types, and the type many endpoints, before all else in the log. It returns them newest first.
func widen(t *testing.T, log deliverylog.Log, endpointID, eventType string) (all []searchable) {
	t.Helper()
	var entries []*hookferryv1.LogEntry
	for i := range 2 * manyStreams {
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

func TestAVeryWideFilterIsAnsweredBeforeItsIndexIsBuilt(t *testing.T) {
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

func TestEveryCombinationOfFiltersPagesThroughItsMatches(t *testing.T) {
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
