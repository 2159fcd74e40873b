package keyqueue_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestALeaseHoldsItsKeyUntilItEndsOrIsReleased(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, queue, now := t.Context(), s.KeyQueue, storetest.Noon
		row := func(id string) keyqueue.Row {
			return keyqueue.Row{DeliveryID: id, EndpointID: "mine", KeyID: "key", Since: now, DueAt: now, Attempt: 1, Record: []byte(id)}
		}
		dueAt := func(at time.Time) []keyqueue.Row {
			rows, _, err := queue.Due(ctx, keyqueue.Want{EndpointID: "mine", Now: at, Rows: 10, Bytes: 1000, Run: 1})
			require.NoError(t, err)
			withDue, err := queue.WithDueKeys(ctx, []string{"mine", "other"}, at)
			require.NoError(t, err)
			require.Len(t, withDue, len(rows))
			return rows
		}
		takes := func(endpointID string, leases []keyqueue.Lease) bool {
			taken, err := queue.Lease(ctx, endpointID, leases)
			require.NoError(t, err)
			return taken["first"]
		}
		handedOut := func(endpointID string) []keyqueue.HandedOut {
			found, _, err := queue.HandedOut(ctx, endpointID, []string{"first", "second"}, 1000)
			require.NoError(t, err)
			return found
		}
		_, err := queue.Apply(ctx, keyqueue.Changes{Add: []keyqueue.Row{row("first"), row("second")}})
		require.NoError(t, err)

		read, later := dueAt(now), now.Add(time.Minute)
		early := []keyqueue.Lease{{Row: read[0], Until: later, HandedOut: []byte("early")}}
		assert.False(t, takes("other", early))
		require.True(t, takes("mine", early))
		assert.False(t, takes("mine", early), "a second consumer that read the same row")
		assert.Empty(t, dueAt(now))

		require.NoError(t, queue.Release(ctx, "mine", early))
		assert.Equal(t, read, dueAt(now))
		assert.Equal(t, []keyqueue.HandedOut{{DeliveryID: "first", Entry: []byte("early")}}, handedOut("mine"))
		require.True(t, takes("mine", early))

		again := dueAt(later)[0]
		assert.EqualValues(t, 2, again.Attempt)
		assert.Equal(t, read[0].Since, again.Since)
		assert.Equal(t, "first", string(again.Record))
		require.True(t, takes("mine", []keyqueue.Lease{{Row: again, Until: later.Add(time.Minute), HandedOut: []byte("late")}}))
		require.NoError(t, queue.Release(ctx, "mine", early))
		assert.Empty(t, dueAt(later), "an old lease cannot release a new one")
		assert.Equal(t, []keyqueue.HandedOut{{DeliveryID: "first", Entry: []byte("late")}}, handedOut("mine"))
		assert.Empty(t, handedOut("other"))
	})
}
