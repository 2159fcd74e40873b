package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func TestALinkIsFoundByItsHashUntilItExpires(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		hash := []byte{0, 1, 0xff}
		link := store.PortalLink{ID: ids.Link.New(noon), Tenant: "acme", ReadOnly: true, ExpiresAt: noon.Add(time.Hour)}
		require.NoError(t, s.CreatePortalLink(t.Context(), hash, link))
		require.NoError(t, s.Expire(t.Context(), noon, day))

		found, err := s.PortalLink(t.Context(), hash, link.ExpiresAt.Add(-time.Millisecond))
		require.NoError(t, err)
		assert.Equal(t, link, found)
		_, err = s.PortalLink(t.Context(), hash, link.ExpiresAt)
		require.ErrorIs(t, err, store.ErrNotFound)
		_, err = s.PortalLink(t.Context(), hash[:2], noon)
		require.ErrorIs(t, err, store.ErrNotFound)

		require.NoError(t, s.Expire(t.Context(), noon.Add(2*time.Hour), day))
		_, err = s.PortalLink(t.Context(), hash, noon)
		require.ErrorIs(t, err, store.ErrNotFound, "its row is gone")
	})
}
