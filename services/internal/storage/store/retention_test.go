package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

const keep = 30 * day

// moreThanAChunk is more rows than one statement changes.
const moreThanAChunk = 1100

func TestExpireKeepsWhatIsStillNeeded(t *testing.T) {
	t.Run("day prepared", func(t *testing.T) {
		onEveryDialect(t, func(t *testing.T, s *store.Store) {
			// On PostgreSQL, this gives the day its own partitions.
			require.NoError(t, s.Expire(t.Context(), noon, keep))
			checkExpiry(t, s)
		})
	})
	t.Run("day not prepared", func(t *testing.T) { onEveryDialect(t, checkExpiry) })
}

func checkExpiry(t *testing.T, s *store.Store) {
	later := noon.Add(keep + 2*day)
	finished, waiting, replayed := newEvent("acme", noon), newEvent("acme", noon), newEvent("acme", noon)
	retrying, lateReplay := attempted(newState(noon, pending), 1, pending), newState(later, delivered)
	old := make([]*hookferryv1.DeliveryState, moreThanAChunk)
	for i := range old {
		old[i] = attempted(newState(noon, pending), 1, delivered)
	}
	project(t, s, finished.first(old...), waiting.first(retrying), replayed.first(newState(noon, failed), lateReplay))
	require.NoError(t, s.AddDeadLetters(t.Context(), []topics.DeadLetter{{Offset: 1, Timestamp: noon}, {Offset: 2, Timestamp: later}}))

	require.NoError(t, s.Expire(t.Context(), noon, keep))
	require.NoError(t, s.Expire(t.Context(), noon.Add(keep), keep))
	require.Len(t, listAll(t, s, store.DeliveryFilter{Tenant: "acme"}, 250), moreThanAChunk+3, "nothing leaves early")

	require.NoError(t, s.Expire(t.Context(), later, keep))
	assert.Equal(t, []string{lateReplay.GetId(), retrying.GetId()}, listAll(t, s, store.DeliveryFilter{Tenant: "acme"}, 250))
	assert.Len(t, read(t, s, "acme", retrying.GetId()).Attempts, 1)
	assert.Equal(t, replayed.Data, read(t, s, "acme", lateReplay.GetId()).Event.GetData())
	_, err := s.Payload(t.Context(), finished.ref)
	require.ErrorIs(t, err, store.ErrNotFound)
	letters := deadLetters(t, s, store.Page{Limit: 10}).Items
	require.Len(t, letters, 1)
	assert.EqualValues(t, 2, letters[0].Offset)

	project(t, s, waiting.update(attempted(retrying, 2, delivered)))
	require.NoError(t, s.Expire(t.Context(), later, keep))
	_, err = s.Payload(t.Context(), waiting.ref)
	assert.ErrorIs(t, err, store.ErrNotFound, "a delivery leaves once it has ended")
}

func TestDeletionFailsOnlyThatEndpointsPendingDeliveries(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		gone, alive := create(t, s, "acme", noon), create(t, s, "acme", noon)
		stateOf := func(endpointID string, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
			state := newState(noon, status)
			state.EndpointId = endpointID
			return state
		}
		done, spared := stateOf(gone.ID, delivered), stateOf(alive.ID, pending)
		doomed := make([]*hookferryv1.DeliveryState, moreThanAChunk)
		for i := range doomed {
			doomed[i] = stateOf(gone.ID, pending)
		}
		e := newEvent("acme", noon)
		project(t, s, e.first(done, spared), e.update(doomed...))
		remove(t, s, gone, noon)

		require.NoError(t, s.FailPendingOfDeleted(t.Context(), noon.Add(time.Second)))
		assert.Equal(t, pending, read(t, s, "acme", doomed[0].GetId()).State.GetStatus(), "the deletion is older than asked for")

		require.NoError(t, s.FailPendingOfDeleted(t.Context(), noon))
		stillPending := store.DeliveryFilter{Tenant: "acme", Statuses: []hookferryv1.DeliveryStatus{pending}}
		assert.Equal(t, []string{spared.GetId()}, listAll(t, s, stillPending, 250))
		assert.Equal(t, delivered, read(t, s, "acme", done.GetId()).State.GetStatus())
		ended := read(t, s, "acme", doomed[0].GetId()).State
		assert.Equal(t, failed, ended.GetStatus())
		assert.Equal(t, hookferryv1.DeliveryReason_DELIVERY_REASON_ENDPOINT_DELETED, ended.GetReason())
	})
}
