package catalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/store/storetest"
)

func remove(t *testing.T, s *store.Store, id string) {
	t.Helper()
	update(t, s, id, func(e *endpoint.Endpoint) { e.Delete(time.Now()) })
}

func TestACatalogThatWasAwayLearnsOfADeletionWhoseTombstoneIsGone(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Catalog) {
		kept, deleted := create(t, s, "acme"), create(t, s, "acme")
		require.NoError(t, c.Refresh(t.Context()))
		remove(t, s, deleted)
		require.NoError(t, s.PruneTombstones(t.Context(), time.Now().AddDate(1, 0, 0)))
		_, err := s.EndpointByID(t.Context(), deleted)
		require.ErrorIs(t, err, store.ErrNotFound)

		for _, catalog := range []*Catalog{c, New(s)} {
			require.NoError(t, catalog.Refresh(t.Context()))
			assert.Equal(t, []string{kept}, subscribers(catalog, "acme", "order.paid"))
			assert.Nil(t, catalog.Endpoint(deleted))
		}
	})
}

// The sender refreshes for each delivery whose endpoint is unknown.
func TestAnUnknownEndpointHasATombstoneAfterOneRefresh(t *testing.T) {
	s := storetest.SQLite(t)
	c, created := New(s), create(t, s, "acme")
	require.Nil(t, c.Endpoint("ep_forgotten"))
	require.Nil(t, c.Endpoint(created))
	require.NoError(t, c.Refresh(t.Context()))
	assert.True(t, c.Endpoint("ep_forgotten").Deleted())
	assert.False(t, c.Endpoint(created).Deleted())

	require.Nil(t, c.Endpoint("ep_other"))
	require.NoError(t, s.Close())
	require.Error(t, c.Refresh(t.Context()))
	assert.Nil(t, c.Endpoint("ep_other"), "a failed refresh proves nothing")
}

func TestDeletedEndpointsTakeBoundedMemory(t *testing.T) {
	c := New(nil)
	for i := range 2 * maxTombstones {
		live := endpoint.Endpoint{ID: fmt.Sprint("ep_", i), Tenant: fmt.Sprint("tenant-", i)}
		deleted := live
		deleted.Delete(time.Now())
		c.apply([]*endpoint.Endpoint{&live, &deleted}, nil, c.Cancellations())
		require.True(t, c.Endpoint(live.ID).Deleted())
		c.Endpoint(fmt.Sprint("ep_never_", i))
	}
	assert.Empty(t, c.byID)
	assert.Empty(t, c.byTenant)
	assert.Len(t, c.tombstones.byID, maxTombstones)
	assert.Len(t, c.tombstones.unknown, maxTombstones)
}
