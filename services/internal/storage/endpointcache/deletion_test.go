package endpointcache

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func remove(t *testing.T, s *store.Store, id string) {
	t.Helper()
	update(t, s, id, func(e *endpoint.Endpoint) { e.Delete(time.Now()) })
}

func TestAStaleCacheLearnsOfADeletionWhoseTombstoneWasPruned(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Cache) {
		kept, deleted := create(t, s, "acme"), create(t, s, "acme")
		require.NoError(t, c.Refresh(t.Context()))
		remove(t, s, deleted)
		require.NoError(t, s.PruneTombstones(t.Context(), time.Now().AddDate(1, 0, 0)))
		_, err := s.Endpoints.GetAny(t.Context(), deleted)
		require.ErrorIs(t, err, storage.ErrNotFound)

		for _, cache := range []*Cache{c, New(s)} {
			require.NoError(t, cache.Refresh(t.Context()))
			assert.Equal(t, []string{kept}, subscribers(cache, "acme", "order.paid"))
			assert.Nil(t, cache.Endpoint(deleted))
		}
	})
}

func TestDeletedEndpointsTakeNoMemory(t *testing.T) {
	s := storetest.SQLite(t)
	c, known := New(s), create(t, s, "acme")
	require.NoError(t, c.Refresh(t.Context()))
	remove(t, s, known)
	remove(t, s, create(t, s, "acme"))
	require.NoError(t, c.Refresh(t.Context()))
	assert.Empty(t, c.byID)
	assert.Empty(t, c.byTenant)
}
