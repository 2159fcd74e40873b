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

func TestALinkIsFoundByItsHashUntilItExpires(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		hash := []byte{0, 1, 0xff}
		link := controldb.PortalLink{
			ID: ids.Link.New(Noon), Tenant: "acme", ReadOnly: true, ExpiresAt: Noon.Add(time.Hour), SessionHash: []byte{0, 2}, Proof: []byte{0xfe},
		}
		require.NoError(t, s.Links.Create(t.Context(), hash, link))
		require.NoError(t, s.Expire(t.Context(), Noon, Day))

		found, err := s.Links.Get(t.Context(), hash, link.ExpiresAt.Add(-time.Millisecond))
		require.NoError(t, err)
		assert.Equal(t, link, found)
		_, err = s.Links.Get(t.Context(), hash, link.ExpiresAt)
		require.ErrorIs(t, err, storage.ErrNotFound)
		_, err = s.Links.Get(t.Context(), hash[:2], Noon)
		require.ErrorIs(t, err, storage.ErrNotFound)

		require.NoError(t, s.Expire(t.Context(), Noon.Add(2*time.Hour), Day))
		_, err = s.Links.Get(t.Context(), hash, Noon)
		require.ErrorIs(t, err, storage.ErrNotFound, "its row is gone")
	})
}
