package api

import (
	"crypto/sha256"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// cacheWithKeys returns a cache that has looked up each key once. A key's text is its id.
func cacheWithKeys(t *testing.T, keyIDs ...string) (*keyCache, *store.Store) {
	t.Helper()
	s := storetest.SQLite(t)
	k := newKeyCache(Config{Control: control.New(control.Config{Store: s}), Key: "root"})
	for _, id := range keyIDs {
		hash := sha256.Sum256([]byte(id))
		require.NoError(t, s.Keys.Create(t.Context(), hash[:], controldb.APIKey{ID: id}))
		require.NoError(t, lookUp(t, k, id))
	}
	return k, s
}

func lookUp(t *testing.T, k *keyCache, text string) error {
	t.Helper()
	_, err := k.find(t.Context(), text)
	return err
}

func TestAnOutageRevivesNoKeyThatWasRevokedLongBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, s := cacheWithKeys(t, "revoked", "busy")
		_, err := s.Keys.Delete(t.Context(), "revoked")
		require.NoError(t, err)
		time.Sleep(staleKeyTTL)
		require.NoError(t, lookUp(t, k, "busy"))

		require.NoError(t, s.Close())
		require.Error(t, lookUp(t, k, "revoked"))
		for range 4 {
			time.Sleep(staleKeyTTL / 2)
			require.NoError(t, lookUp(t, k, "busy"))
		}
	})
}

func TestAFailedRevocationDoesNotLockTheOtherKeysOut(t *testing.T) {
	k, s := cacheWithKeys(t, "busy")
	require.NoError(t, s.Close())
	require.Error(t, k.clearIfRevoked(k.keys.Revoke(t.Context(), ids.Key.New(time.Now()))))
	require.NoError(t, lookUp(t, k, "busy"))
}

func TestUnusedKeysAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, _ := cacheWithKeys(t, "used once", "used once too", "busy")
		time.Sleep(staleKeyTTL)
		require.NoError(t, lookUp(t, k, "busy"))
		require.Len(t, k.cached, 1)
	})
}
