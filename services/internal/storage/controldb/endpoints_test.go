package controldb_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestEndpointIsReadBackByItsTenantOnly(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		e := CreateEndpoint(t, s, "acme", Noon)

		got, err := s.Endpoints.Get(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e, got)

		_, err = s.Endpoints.Get(t.Context(), "other", e.ID)
		require.ErrorIs(t, err, storage.ErrNotFound)
		_, err = s.Endpoints.Update(t.Context(), "other", e.ID, func(*endpoint.Endpoint) error { return nil })
		require.ErrorIs(t, err, storage.ErrNotFound)
	})
}

func TestRefusedUpdateChangesNothing(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		e := CreateEndpoint(t, s, "acme", Noon)
		refusal := errors.New("refused")
		_, err := s.Endpoints.Update(t.Context(), "acme", e.ID, func(e *endpoint.Endpoint) error {
			e.Profile = "standard"
			return refusal
		})
		require.ErrorIs(t, err, refusal)

		got, err := s.Endpoints.Get(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e, got)
		version, err := s.Endpoints.Version(t.Context())
		require.NoError(t, err)
		assert.Equal(t, e.Revision, version.Revision)
	})
}

func TestDeletedEndpointRemainsOnlyAmongTheChanges(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		gone, kept := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon)
		DeleteEndpoint(t, s, gone, Noon)

		_, err := s.Endpoints.Get(t.Context(), "acme", gone.ID)
		require.ErrorIs(t, err, storage.ErrNotFound)
		list, err := s.Endpoints.List(t.Context(), "acme", storage.Page{Limit: 10})
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{kept}, list.Items)
		keys, err := s.Endpoints.EncryptionKeyIDs(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"key1"}, keys)

		changes, err := s.Endpoints.ChangedAfter(t.Context(), 0, 1)
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{kept}, changes)
		changes, err = s.Endpoints.ChangedAfter(t.Context(), kept.Revision, 10)
		require.NoError(t, err)
		require.Len(t, changes, 1)
		assert.Equal(t, gone.ID, changes[0].ID)
		assert.Equal(t, Noon, changes[0].DeletedAt)
	})
}

func TestEndpointsArePagedNewestFirst(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		oldest, middle := CreateEndpoint(t, s, "acme", Noon), CreateEndpoint(t, s, "acme", Noon.Add(time.Millisecond))
		newest := CreateEndpoint(t, s, "acme", Noon.Add(time.Hour))
		CreateEndpoint(t, s, "other", Noon)

		first, err := s.Endpoints.List(t.Context(), "acme", storage.Page{Limit: 2})
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{newest, middle}, first.Items)
		last, err := s.Endpoints.List(t.Context(), "acme", storage.Page{Limit: 1, Before: first.Next})
		require.NoError(t, err)
		assert.Equal(t, storage.List[*endpoint.Endpoint]{Items: []*endpoint.Endpoint{oldest}}, last)
	})
}

func TestLimitHoldsAgainstConcurrentCreates(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		const limit = 3
		create := func(tenant string) error {
			return s.Endpoints.Batch(t.Context(), false, func(b *controldb.EndpointBatch) error {
				return b.Create(t.Context(), NewEndpoint(tenant, Noon), limit)
			})
		}
		var creating errgroup.Group
		for range 8 {
			creating.Go(func() error { return create("acme") })
		}
		require.ErrorIs(t, creating.Wait(), controldb.ErrTooManyEndpoints)
		list, err := s.Endpoints.List(t.Context(), "acme", storage.Page{Limit: 10})
		require.NoError(t, err)
		require.Len(t, list.Items, limit)

		require.NoError(t, create("other"), "the limit is per tenant")
		DeleteEndpoint(t, s, list.Items[0], Noon)
		require.NoError(t, create("acme"), "a tombstone does not count")
	})
}

func TestConcurrentUpdatesEachTakeARevision(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		const updates = 8
		e := CreateEndpoint(t, s, "acme", Noon)
		var updating errgroup.Group
		for range updates {
			updating.Go(func() error {
				_, err := s.Endpoints.Update(t.Context(), "acme", e.ID, func(e *endpoint.Endpoint) error {
					e.MaxConcurrency++
					return nil
				})
				return err
			})
		}
		require.NoError(t, updating.Wait())

		got, err := s.Endpoints.Get(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e.MaxConcurrency+updates, got.MaxConcurrency)
		assert.Equal(t, e.Revision+updates, got.Revision)
	})
}
