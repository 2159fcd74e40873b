package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestADeadLetterIsKeptForTheLastTenantOfItsList(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		var letters []topics.DeadLetter
		for i, tenant := range []string{`["a", "b"]`, `["a", "a_b"]`, `["a", "c"]`, `["b", "c"]`, `"*"`, `["a"]`} {
			letters = append(letters, topics.DeadLetter{Offset: int64(i), Timestamp: Noon, Value: fmt.Appendf(nil, `{"tenant": %s, "id": "1042"}`, tenant)})
		}
		later := Noon.Add(time.Minute)
		audit := func() controldb.AuditEntry { return controldb.AuditEntry{ID: ids.Audit.New(later)} }
		erase := func(tenant string) {
			_, err := s.Erasures.Erase(t.Context(), tenant, later, audit())
			require.NoError(t, err)
			require.NoError(t, s.PurgeErased(t.Context(), later, time.Minute))
		}
		// whole says by offset whether each letter that is listed still has its record.
		whole := func(tenant string) map[int64]bool {
			list, err := s.DeadLetters.List(t.Context(), controldb.DeadLetterFilter{Tenant: tenant}, storage.Page{Limit: 10})
			require.NoError(t, err)
			found := map[int64]bool{}
			for _, letter := range list.Items {
				found[letter.Offset] = len(letter.Value) > 0
			}
			return found
		}
		require.NoError(t, s.DeadLetters.Add(t.Context(), letters))
		assert.Equal(t, map[int64]bool{0: true, 3: true}, whole("b"))

		removed, err := s.RemovePayload(t.Context(), "c", "1042", later, audit())
		require.NoError(t, err)
		assert.Equal(t, 2, removed.DeadLetters)
		assert.Equal(t, map[int64]bool{2: true, 3: true}, whole("c"))

		erase("a")
		assert.Empty(t, whole("a"))
		assert.Equal(t, map[int64]bool{0: true, 1: true, 2: false, 3: true, 4: true}, whole(""))
		for offset, want := range map[int]string{0: "a", 3: "c"} {
			gone, err := s.DeadLetters.GoneTenants(t.Context(), controldb.DeadLetter{ID: letters[offset].ID(), DeadLetter: letters[offset]})
			require.NoError(t, err)
			assert.Equal(t, []string{want}, gone)
		}

		_, err = s.RemovePayload(t.Context(), "b", "1042", later, audit())
		require.NoError(t, err)
		assert.Equal(t, map[int64]bool{0: false, 3: false}, whole("b"))

		erase("b")
		left := map[int64]bool{1: true, 2: false, 3: false, 4: true}
		assert.Equal(t, left, whole(""))

		store.Tamper(t, s, `DELETE FROM dead_letters`)
		require.NoError(t, s.DeadLetters.Add(t.Context(), letters))
		assert.Equal(t, left, whole(""), "a rebuild brings nothing back")
	})
}
