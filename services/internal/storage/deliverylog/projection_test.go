package deliverylog_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestProjectTakesEntriesTwiceAndInAnyOrder(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		rapid.Check(t, func(t *rapid.T) {
			e, queued := NewEvent("acme", Noon), NewState(Noon, Pending)
			entries := []*hookferryv1.LogEntry{e.First(queued)}
			want := queued
			retries := rapid.Int32Range(0, 3).Draw(t, "retries")
			for number := range retries {
				want = Attempted(queued, number+1, Pending)
				want.NextAttemptAt = timestamppb.New(Noon.Add(time.Duration(number) * time.Minute))
				entries = append(entries, e.Update(want))
			}
			// After a crash, one delivery can have several final states. These are in rising order of precedence.
			for _, end := range []hookferryv1.DeliveryStatus{Skipped, Failed, Delivered} {
				if rapid.Bool().Draw(t, end.String()) {
					want = Attempted(queued, retries+1, end)
					entries = append(entries, e.Update(want))
				}
			}
			want = proto.CloneOf(want)
			for i := range rapid.IntRange(0, 2).Draw(t, "replays") {
				replayed := proto.CloneOf(queued)
				replayed.ReplayedBy = ids.Delivery.New(Noon.Add(time.Duration(i) * time.Hour))
				want.ReplayedBy = replayed.GetReplayedBy()
				entries = append(entries, e.Update(replayed))
			}

			entries = append(entries, rapid.SliceOfN(rapid.SampledFrom(entries), 0, 4).Draw(t, "repeats")...)
			entries = rapid.Permutation(entries).Draw(t, "order")
			for batch := range slices.Chunk(entries, rapid.IntRange(1, len(entries)).Draw(t, "batch")) {
				require.NoError(t, log.Project(t.Context(), batch))
			}

			got, err := log.Get(t.Context(), "acme", queued.GetId())
			require.NoError(t, err)
			RequireSame(t, want, got.State)
			RequireSame(t, e.Event, got.Event)
			require.Len(t, got.Attempts, int(want.GetAttemptCount()))
			for i, attempt := range got.Attempts {
				require.EqualValues(t, i+1, attempt.GetNumber())
			}
		})
	})
}

func TestProjectTakesTheSameEntryTwiceInOneBatch(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		state := Attempted(NewState(Noon, Pending), 1, Failed)
		state.Test, state.ReplayOf, state.ReplayedBy = true, ids.Delivery.New(Noon), ids.Delivery.New(Noon)
		state.Reason = hookferryv1.DeliveryReason_DELIVERY_REASON_NOT_RETRYABLE
		entry := NewEvent("acme", Noon).First(state)
		Project(t, log, entry, entry)

		got := ReadDelivery(t, log, "acme", state.GetId())
		RequireSame(t, state, got.State)
		assert.Len(t, got.Attempts, 1)
		assert.Equal(t, Noon, got.CreatedAt())
	})
}

func TestGetShowsTheDeliveredOneOfARepeatedAttempt(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		e, queued := NewEvent("acme", Noon), NewState(Noon, Pending)
		success := Attempted(queued, 1, Delivered)
		Project(t, log, e.First(queued), e.Update(Attempted(queued, 1, Pending)))
		Project(t, log, e.Update(success))

		got := ReadDelivery(t, log, "acme", queued.GetId())
		require.Len(t, got.Attempts, 1)
		RequireSame(t, success.GetAttempt(), got.Attempts[0])
	})
}

func TestPayloadIsKeptByteForByte(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		for _, data := range [][]byte{
			[]byte(`null`),
			[]byte("{ \"b\":1.10,\r\n\t\"a\":12345678901234567890123, \"a\":\"\\u0000\\ud800 é\" }"),
			{'"', 0, 0xff, '"'},
			bytes.Repeat([]byte("7"), 1<<20),
		} {
			e, state := NewEvent("acme", Noon.Add(123456789)), NewState(Noon, Pending)
			e.Data = data
			Project(t, log, e.First(state))
			assert.True(t, proto.Equal(e.Event, ReadDelivery(t, log, "acme", state.GetId()).Event), "%.40q", data)
		}
	})
}

func TestEventsWithOneIDKeepTheirOwnPayloads(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		publish := func(tenant, data string, at time.Time) string {
			e, state := NewEvent(tenant, at), NewState(at, Pending)
			e.Id, e.Data = "order-1", []byte(data)
			Project(t, log, e.First(state))
			return state.GetId()
		}
		first, again, theirs := publish("acme", "1", Noon), publish("acme", "2", Noon.Add(time.Second)), publish("other", "3", Noon)

		assert.Equal(t, "1", string(ReadDelivery(t, log, "acme", first).Event.GetData()))
		assert.Equal(t, "2", string(ReadDelivery(t, log, "acme", again).Event.GetData()))
		assert.Equal(t, "3", string(ReadDelivery(t, log, "other", theirs).Event.GetData()))
		assert.Equal(t, []string{again, first}, ListAll(t, log, deliverylog.Filter{Tenant: "acme", EventID: "order-1"}, 10))
		_, err := log.Get(t.Context(), "acme", theirs)
		assert.ErrorIs(t, err, storage.ErrNotFound)
	})
}

func TestDeliveryIsHiddenUntilItsPayloadIsThere(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		older := NewState(Noon, Pending)
		Project(t, log, NewEvent("acme", Noon).First(older))
		// The hidden deliveries fill more than a page, so List must read past them.
		late, early := NewEvent("acme", Noon), make([]*hookferryv1.DeliveryState, 5)
		for i := range early {
			early[i] = NewState(Noon.Add(time.Second), Delivered)
		}
		Project(t, log, late.Update(early...))

		_, err := log.Get(t.Context(), "acme", early[0].GetId())
		require.ErrorIs(t, err, storage.ErrNotFound)
		assert.Equal(t, []string{older.GetId()}, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 1))

		Project(t, log, late.First())
		assert.Len(t, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 1), 6)
	})
}
