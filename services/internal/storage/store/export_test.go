package store_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// variedHistory has every kind of event, delivery and attempt, one event a minute from Noon.
func variedHistory(events int) (entries []*hookferryv1.LogEntry) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range events {
		at := Noon.Add(time.Duration(i) * time.Minute)
		e, queued := NewEvent("acme", at), NewState(at, Pending)
		e.Data, e.OccurredAt = Order(random), timestamppb.New(at.AddDate(-400*(i%2), 0, 0).Add(-123456789))
		attempt := func(number int32, status delivery.Status) *hookferryv1.DeliveryState {
			state := WithBodies(Attempted(queued, number, status), strings.Repeat("secret ", i%3*20))
			state.Attempt.StartedAt, state.Attempt.DurationMs, state.Test = timestamppb.New(at), int64(i), i%13 == 12
			if request := state.GetAttempt().GetRequest(); i%3 == 2 {
				request.BodyPrefix, request.BodySuffix, request.Body = nil, nil, fmt.Appendf(nil, `[%d, %d, %q]`, number, status, strings.Repeat("secret ", i))
			}
			if status == Pending {
				state.NextAttemptAt = timestamppb.New(at.Add(time.Hour))
			}
			return state
		}
		queued.Test = i%13 == 12
		ended := func(status delivery.Status, reason delivery.Reason) *hookferryv1.DeliveryState {
			state := proto.CloneOf(queued)
			if state.Status, state.Reason = status, reason; delivery.IsShapeError(reason) {
				state.Error = "no such key: secret"
			}
			return state
		}
		replay, replayed := NewState(at.Add(2*Day), Pending), attempt(1, Failed)
		replay.ReplayOf, replayed.ReplayedBy = queued.GetId(), replay.GetId()
		states := [][]*hookferryv1.DeliveryState{
			{attempt(1, Delivered)},
			{attempt(1, Pending), attempt(2, Pending)},
			{attempt(1, Pending), attempt(1, Delivered), attempt(2, Failed)},
			{attempt(1, Delivered), attempt(2, Delivered)},
			{attempt(1, Pending), ended(Failed, delivery.EndpointDeleted)},
			{ended(Failed, delivery.Cancelled), attempt(1, Failed)},
			{ended(Skipped, delivery.FilterError)},
			{replayed, replay},
		}[i%8]
		switch i % 24 {
		case 4:
			states = append(states, ended(Failed, delivery.ConversionError))
		case 14, 21:
			states = append(states, ended(Failed, delivery.TransformError))
		}
		if i%3 == 2 {
			e.PayloadVersion, e.ForwardedHeaders = "v2", map[string]string{"X-Request-Id": fmt.Sprint(i)}
		}
		if i%5 == 0 {
			e.SearchKeys = []string{fmt.Sprint("Key-", i), "shared"}
		}
		if i%7 == 6 {
			e.Data = nil
		}
		entries = append(entries, e.First(queued), e.Update(states...))
	}
	alone := NewEvent("acme", Noon)
	alone.Id = "without-deliveries"
	return append(entries, alone.First())
}

// requireSameLog compares what readers see of variedHistory.
func requireSameLog(t *testing.T, want, got deliverylog.Log) {
	t.Helper()
	for _, filter := range []deliverylog.Filter{{}, {NotReplayed: true}, {Missed: true, EndpointID: SomeEndpoint}} {
		filter.Tenant = "acme"
		require.Equal(t, ListAll(t, want, filter, 100), ListAll(t, got, filter, 100))
	}
	for _, id := range ListAll(t, want, deliverylog.Filter{Tenant: "acme"}, 100) {
		a, b := ReadDelivery(t, want, "acme", id), ReadDelivery(t, got, "acme", id)
		RequireSame(t, a.State, b.State)
		RequireSame(t, a.Event, b.Event)
		require.Equal(t, a.PayloadRemoved, b.PayloadRemoved)
		require.Len(t, b.Attempts, len(a.Attempts))
		for i := range a.Attempts {
			RequireSame(t, a.Attempts[i], b.Attempts[i])
		}
	}
	var rollups [][]deliverylog.Rollup
	for _, log := range []deliverylog.Log{want, got} {
		found, err := log.Rollups(t.Context(), []string{SomeEndpoint}, time.Hour, Noon, Noon.Add(Day))
		require.NoError(t, err)
		require.NotEmpty(t, found)
		rollups = append(rollups, found)
		keyed, err := log.Find(t.Context(), "key-5", deliverylog.Filter{}, storage.Page{Limit: 9})
		require.NoError(t, err)
		require.Len(t, keyed.Items, 1)
		events, err := log.Events(t.Context(), "without-deliveries", "acme", storage.Page{Limit: 9})
		require.NoError(t, err)
		require.Len(t, events.Items, 1)
	}
	require.ElementsMatch(t, rollups[0], rollups[1])
}

func TestExportGivesAnotherEngineTheSameLog(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		const events, maxBytes = 24, 10_000
		packFrom(t, db, Noon.Add(events/2*time.Minute))
		source := sqllog.New(db)
		entries, last, err := source.Export(t.Context(), "", maxBytes)
		require.NoError(t, err)
		require.Empty(t, entries)
		require.Empty(t, last)
		Project(t, source, variedHistory(events)...)

		var parts [][]*hookferryv1.LogEntry
		for more := true; more; more = last != "" {
			entries, last, err = source.Export(t.Context(), last, maxBytes)
			require.NoError(t, err)
			size := 0
			for _, entry := range entries {
				size += proto.Size(entry)
			}
			require.LessOrEqual(t, size, maxBytes)
			parts = append(parts, entries)
		}
		require.Greater(t, len(parts), 2)
		OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
			// A copy that was cut off repeats a part.
			for _, part := range append(parts, parts[1]) {
				Project(t, log, part...)
			}
			requireSameLog(t, source, log)
		})

		entries, last, err = source.Export(t.Context(), ids.Ref.Floor(Noon.Add(time.Minute)), 1)
		require.NoError(t, err)
		require.Len(t, entries, 1, "there is always an event")
		assert.Equal(t, entries[0].GetEventRef(), last)
	})
}

// A rebuild leaves such deliveries, if the log topic has lost their first entries. They are counted, so a move would find them lacking.
func TestExportHasTheDeliveriesWhoseEventsAreMissing(t *testing.T) {
	onEveryDatabase(t, func(t *testing.T, db *sqldb.DB) {
		source := sqllog.New(db)
		var entries []*hookferryv1.LogEntry
		for i := range 5 {
			at := Noon.Add(time.Duration(i) * time.Minute)
			e, states := NewEvent("acme", at), []*hookferryv1.DeliveryState{Attempted(NewState(at, Pending), 1, Delivered)}
			for i == 1 && len(states) < MoreThanAChunk {
				states = append(states, NewState(at, Pending))
			}
			if entries = append(entries, e.Update(states...)); i%2 == 1 {
				entries = append(entries, e.First())
			}
		}
		Project(t, source, entries...)

		for _, maxBytes := range []int{1, 8 << 20} {
			var delivered, withEvent int
			for last, more := "", true; more; more = last != "" {
				var err error
				entries, last, err = source.Export(t.Context(), last, maxBytes)
				require.NoError(t, err)
				for _, entry := range entries {
					assert.Equal(t, "acme", entry.GetEvent().GetTenant())
					if deliverylog.HasEvent(entry) {
						withEvent++
					}
					for _, state := range entry.GetDeliveries() {
						if state.GetStatus() == Delivered {
							delivered++
						}
					}
				}
			}
			assert.Equal(t, []int{5, 2}, []int{delivered, withEvent})
		}
	})
}
