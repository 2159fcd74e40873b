package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"

	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestADeadLetterLosesItsPayloadWithTheEventThatItBecame(t *testing.T) {
	const noID, badID, misspelled, noTenant, unrelated = 0, 1, 2, 3, 4
	var letters []topics.DeadLetter
	for i, names := range []string{`"tenant": "a"`, `"tenant": "a", "id": "old"`, `"tenant": "B"`, `"id": "x"`, `"tenant": "bb"`} {
		letters = append(letters, topics.DeadLetter{Offset: int64(i), Timestamp: Noon, Value: fmt.Appendf(nil, `{%s, "data": 1}`, names)})
	}
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, later := t.Context(), Noon.Add(time.Minute)
		audit := func() controldb.AuditEntry { return controldb.AuditEntry{ID: ids.Audit.New(later)} }
		get := func(i int) controldb.DeadLetter {
			letter, err := s.DeadLetters.Get(ctx, letters[i].ID())
			require.NoError(t, err)
			return letter
		}
		require.NoError(t, s.DeadLetters.Add(ctx, letters))
		require.NoError(t, s.DeadLetters.MarkRepublished(ctx, []string{letters[noID].ID()}, Noon))
		for i, tenant := range map[int]string{badID: "a", misspelled: "b", noTenant: "b", unrelated: "bb"} {
			require.NoError(t, s.DeadLetters.MarkCorrected(ctx, letters[i].ID(), topics.DeadEvent{Tenants: []string{tenant}, ID: "new"}, Noon))
		}
		ofEvent, err := s.DeadLetters.WithEventID(ctx, "b", "new", 10)
		require.NoError(t, err)
		assert.Len(t, ofEvent, 2)

		for i, eventID := range map[int]string{noID: topics.RepublishedEventID(letters[noID].ID()), badID: "new"} {
			removed, err := s.RemovePayload(ctx, "a", eventID, later, audit())
			require.NoError(t, err)
			assert.Equal(t, 1, removed.DeadLetters, i)
			assert.Empty(t, get(i).Value, i)
		}

		_, err = s.Erasures.Erase(ctx, "b", later, audit())
		require.NoError(t, err)
		require.NoError(t, s.PurgeErased(ctx, later, time.Minute))
		require.NoError(t, s.DeadLetters.Add(ctx, letters), "a rebuild")
		for _, i := range []int{misspelled, noTenant} {
			assert.Empty(t, get(i).Value, i)
			assert.Empty(t, get(i).CorrectedEventID, i)
		}
		assert.NotEmpty(t, get(unrelated).Value)
	})
}
