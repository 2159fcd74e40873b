package controldb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestNoConfigFileMovesAnEndpointToAnotherVersion(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		adopt := func(names ...string) error { return s.Endpoints.AdoptVersions(t.Context(), names) }
		move := func(e *endpoint.Endpoint, name string) {
			_, err := s.Endpoints.Update(t.Context(), "acme", e.ID, func(e *endpoint.Endpoint) error {
				e.PayloadVersion, e.Transform = name, "data"
				return nil
			})
			require.NoError(t, err)
		}
		on := func(name, oldest string) (endpointIDs []string) {
			filter := controldb.EndpointFilter{Tenant: "acme", PayloadVersion: name, OldestVersion: oldest}
			list, err := s.Endpoints.Search(t.Context(), filter, storage.Page{Limit: 10})
			require.NoError(t, err)
			for _, e := range list.Items {
				endpointIDs = append(endpointIDs, e.ID)
			}
			return endpointIDs
		}
		early, late := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		CreateEndpoint(t, s, notice.Tenant, Noon)
		require.NoError(t, adopt())
		require.NoError(t, adopt("v1", "v2"))
		assert.Equal(t, controldb.VersionsInUseError{"v1": 2}, adopt(), "they would get what is published in v2")
		move(late, "v2")
		assert.Equal(t, []string{early.ID}, on("v1", "v1"))

		assert.Equal(t, controldb.VersionsInUseError{"v1": 1}, adopt("v2"), "the oldest is removed")
		assert.Equal(t, controldb.VersionsInUseError{"v1": 1, "v2": 1}, adopt("one", "two"), "both are renamed")
		assert.Equal(t, controldb.VersionsInUseError{"v1": 1, "v2": 1}, s.Endpoints.CheckVersions(t.Context(), nil))

		require.NoError(t, adopt("v0", "v1", "v2"))
		assert.Equal(t, []string{early.ID}, on("v1", "v0"), "an older version is put first")
		assert.Equal(t, []string{late.ID}, on("v2", "v0"))

		move(early, "v2")
		require.NoError(t, adopt("v2"))
		require.NoError(t, adopt(), "a single version converts nothing")
		got, err := s.Endpoints.Get(t.Context(), "acme", late.ID)
		require.NoError(t, err)
		assert.Equal(t, []string{"", "data"}, []string{got.PayloadVersion, got.Transform})
	})
}
