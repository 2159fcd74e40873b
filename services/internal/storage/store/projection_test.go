package store_test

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
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func TestProjectionTakesEntriesTwiceAndInAnyOrder(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rapid.Check(t, func(t *rapid.T) {
			e, queued := newEvent("acme", noon), newState(noon, pending)
			entries := []*hookferryv1.LogEntry{e.first(queued)}
			want := queued
			retries := rapid.Int32Range(0, 3).Draw(t, "retries")
			for number := range retries {
				want = attempted(queued, number+1, pending)
				want.NextAttemptAt = timestamppb.New(noon.Add(time.Duration(number) * time.Minute))
				entries = append(entries, e.update(want))
			}
			// A crash can give one delivery several ends. They are in order of precedence.
			for _, end := range []hookferryv1.DeliveryStatus{skipped, failed, delivered} {
				if rapid.Bool().Draw(t, end.String()) {
					want = attempted(queued, retries+1, end)
					entries = append(entries, e.update(want))
				}
			}
			want = proto.CloneOf(want)
			for i := range rapid.IntRange(0, 2).Draw(t, "replays") {
				replayed := proto.CloneOf(queued)
				replayed.ReplayedBy = ids.Delivery.New(noon.Add(time.Duration(i) * time.Hour))
				want.ReplayedBy = replayed.GetReplayedBy()
				entries = append(entries, e.update(replayed))
			}

			entries = append(entries, rapid.SliceOfN(rapid.SampledFrom(entries), 0, 4).Draw(t, "repeats")...)
			entries = rapid.Permutation(entries).Draw(t, "order")
			for batch := range slices.Chunk(entries, rapid.IntRange(1, len(entries)).Draw(t, "batch")) {
				require.NoError(t, s.Project(t.Context(), batch))
			}

			got, err := s.Delivery(t.Context(), "acme", queued.GetId())
			require.NoError(t, err)
			requireSame(t, want, got.State)
			requireSame(t, e.Event, got.Event)
			require.Len(t, got.Attempts, int(want.GetAttemptCount()))
			for i, attempt := range got.Attempts {
				require.EqualValues(t, i+1, attempt.GetNumber())
			}
		})
	})
}

func TestSameEntryTwiceInOneBatch(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		state := attempted(newState(noon, pending), 1, failed)
		state.Test, state.ReplayOf, state.ReplayedBy = true, ids.Delivery.New(noon), ids.Delivery.New(noon)
		state.Reason = hookferryv1.DeliveryReason_DELIVERY_REASON_NOT_RETRYABLE
		entry := newEvent("acme", noon).first(state)
		project(t, s, entry, entry)

		got := read(t, s, "acme", state.GetId())
		requireSame(t, state, got.State)
		assert.Len(t, got.Attempts, 1)
		assert.Equal(t, noon, got.CreatedAt())
	})
}

func TestRepeatedAttemptShowsTheOneThatDelivered(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		e, queued := newEvent("acme", noon), newState(noon, pending)
		success := attempted(queued, 1, delivered)
		project(t, s, e.first(queued), e.update(attempted(queued, 1, pending)))
		project(t, s, e.update(success))

		got := read(t, s, "acme", queued.GetId())
		require.Len(t, got.Attempts, 1)
		requireSame(t, success.GetAttempt(), got.Attempts[0])
	})
}

func TestPayloadIsKeptByteForByte(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		for _, data := range [][]byte{
			[]byte(`null`),
			[]byte("{ \"b\":1.10,\r\n\t\"a\":12345678901234567890123, \"a\":\"\\u0000\\ud800 é\" }"),
			{'"', 0, 0xff, '"'},
			bytes.Repeat([]byte("7"), 1<<20),
		} {
			e, state := newEvent("acme", noon.Add(123456789)), newState(noon, pending)
			e.Data = data
			project(t, s, e.first(state))
			assert.True(t, proto.Equal(e.Event, read(t, s, "acme", state.GetId()).Event), "%.40q", data)
		}
	})
}

func TestEventsWithOneIDKeepTheirOwnPayloads(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		publish := func(tenant, data string, at time.Time) string {
			e, state := newEvent(tenant, at), newState(at, pending)
			e.Id, e.Data = "order-1", []byte(data)
			project(t, s, e.first(state))
			return state.GetId()
		}
		first, again, theirs := publish("acme", "1", noon), publish("acme", "2", noon.Add(time.Second)), publish("other", "3", noon)

		assert.Equal(t, "1", string(read(t, s, "acme", first).Event.GetData()))
		assert.Equal(t, "2", string(read(t, s, "acme", again).Event.GetData()))
		assert.Equal(t, "3", string(read(t, s, "other", theirs).Event.GetData()))
		assert.Equal(t, []string{again, first}, listAll(t, s, store.DeliveryFilter{Tenant: "acme", EventID: "order-1"}, 10))
		_, err := s.Delivery(t.Context(), "acme", theirs)
		assert.ErrorIs(t, err, store.ErrNotFound)
	})
}

func TestDeliveryIsHiddenUntilItsPayloadIsThere(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		older := newState(noon, pending)
		project(t, s, newEvent("acme", noon).first(older))
		// They are more than a page, so the list must read on past them.
		late, early := newEvent("acme", noon), make([]*hookferryv1.DeliveryState, 5)
		for i := range early {
			early[i] = newState(noon.Add(time.Second), delivered)
		}
		project(t, s, late.update(early...))

		_, err := s.Delivery(t.Context(), "acme", early[0].GetId())
		require.ErrorIs(t, err, store.ErrNotFound)
		assert.Equal(t, []string{older.GetId()}, listAll(t, s, store.DeliveryFilter{Tenant: "acme"}, 1))

		project(t, s, late.first())
		assert.Len(t, listAll(t, s, store.DeliveryFilter{Tenant: "acme"}, 1), 6)
	})
}
