package controldb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestASessionEndsWithItsTimeOrItsKey(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, key := t.Context(), controldb.APIKey{ID: ids.Key.New(Noon)}
		require.NoError(t, s.Keys.Create(ctx, []byte("key"), key))
		ofPerson := controldb.Session{Actor: controldb.Actor{ID: "oidc:1", Name: "support@example.com"}, Scope: "support", Proof: []byte{0, 0xff}, ExpiresAt: Noon.Add(time.Hour)}
		ofKey := ofPerson
		ofKey.KeyID = key.ID
		for hash, session := range map[string]controldb.Session{"person": ofPerson, "key": ofKey} {
			require.NoError(t, s.Sessions.Create(ctx, []byte(hash), session))
			require.NoError(t, s.Expire(ctx, Noon, Day))
			found, err := s.Sessions.Get(ctx, []byte(hash), session.ExpiresAt.Add(-time.Millisecond))
			require.NoError(t, err)
			assert.Equal(t, session, found)
			_, err = s.Sessions.Get(ctx, []byte(hash), session.ExpiresAt)
			require.ErrorIs(t, err, storage.ErrNotFound)
		}

		_, err := s.Keys.Delete(ctx, key.ID)
		require.NoError(t, err)
		_, err = s.Sessions.Get(ctx, []byte("key"), Noon)
		require.ErrorIs(t, err, storage.ErrNotFound)

		require.NoError(t, s.Expire(ctx, Noon.Add(2*time.Hour), Day))
		_, err = s.Sessions.Get(ctx, []byte("person"), Noon)
		require.ErrorIs(t, err, storage.ErrNotFound, "its row is gone")
	})
}
