package store_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func newEndpoint(tenant string, at time.Time) *endpoint.Endpoint {
	return &endpoint.Endpoint{
		ID: ids.Endpoint.New(at), Tenant: tenant, Description: "Bestellungen für 🛒", Profile: "nexor", MaxConcurrency: 7,
		EventTypes:  endpoint.Subscription{"order.*", "refund.made"},
		Credentials: credentials.Sealed{KeyID: "key1", Box: []byte{0, 0xff, 1}},
		Switch:      endpoint.Switch{Epoch: noon.UnixMilli(), DisabledReason: endpoint.Manual, DisabledAt: noon},
	}
}

func create(t *testing.T, s *store.Store, tenant string, at time.Time) *endpoint.Endpoint {
	t.Helper()
	e := newEndpoint(tenant, at)
	require.NoError(t, s.CreateEndpoint(t.Context(), e, 100))
	return e
}

func remove(t *testing.T, s *store.Store, e *endpoint.Endpoint, at time.Time) {
	t.Helper()
	_, err := s.UpdateEndpoint(t.Context(), e.Tenant, e.ID, func(e *endpoint.Endpoint) error {
		e.DeletedAt, e.Credentials = at, credentials.Sealed{}
		return nil
	})
	require.NoError(t, err)
}

func TestEndpointIsReadBackByItsTenantOnly(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		e := create(t, s, "acme", noon)

		got, err := s.Endpoint(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e, got)

		_, err = s.Endpoint(t.Context(), "other", e.ID)
		require.ErrorIs(t, err, store.ErrNotFound)
		_, err = s.UpdateEndpoint(t.Context(), "other", e.ID, func(*endpoint.Endpoint) error { return nil })
		require.ErrorIs(t, err, store.ErrNotFound)
	})
}

func TestRefusedUpdateChangesNothing(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		e := create(t, s, "acme", noon)
		refusal := errors.New("refused")
		_, err := s.UpdateEndpoint(t.Context(), "acme", e.ID, func(e *endpoint.Endpoint) error {
			e.Profile = "standard"
			return refusal
		})
		require.ErrorIs(t, err, refusal)

		got, err := s.Endpoint(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e, got)
		revision, err := s.CatalogRevision(t.Context())
		require.NoError(t, err)
		assert.Equal(t, e.Revision, revision)
	})
}

func TestDeletedEndpointRemainsOnlyAmongTheChanges(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		gone, kept := create(t, s, "acme", noon), create(t, s, "acme", noon)
		remove(t, s, gone, noon)

		_, err := s.Endpoint(t.Context(), "acme", gone.ID)
		require.ErrorIs(t, err, store.ErrNotFound)
		list, err := s.Endpoints(t.Context(), "acme", store.Page{Limit: 10})
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{kept}, list.Items)
		keys, err := s.KeyIDs(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"key1"}, keys)

		changes, err := s.EndpointsChangedAfter(t.Context(), 0, 1)
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{kept}, changes)
		changes, err = s.EndpointsChangedAfter(t.Context(), kept.Revision, 10)
		require.NoError(t, err)
		require.Len(t, changes, 1)
		assert.Equal(t, gone.ID, changes[0].ID)
		assert.Equal(t, noon, changes[0].DeletedAt)
	})
}

func TestEndpointsArePagedNewestFirst(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		oldest, middle := create(t, s, "acme", noon), create(t, s, "acme", noon.Add(time.Millisecond))
		newest := create(t, s, "acme", noon.Add(time.Hour))
		create(t, s, "other", noon)

		first, err := s.Endpoints(t.Context(), "acme", store.Page{Limit: 2})
		require.NoError(t, err)
		assert.Equal(t, []*endpoint.Endpoint{newest, middle}, first.Items)
		last, err := s.Endpoints(t.Context(), "acme", store.Page{Limit: 1, Before: first.Next})
		require.NoError(t, err)
		assert.Equal(t, store.List[*endpoint.Endpoint]{Items: []*endpoint.Endpoint{oldest}}, last)
	})
}

func TestLimitHoldsAgainstConcurrentCreates(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		const limit = 3
		var creating errgroup.Group
		for range 8 {
			creating.Go(func() error { return s.CreateEndpoint(t.Context(), newEndpoint("acme", noon), limit) })
		}
		require.ErrorIs(t, creating.Wait(), store.ErrTooManyEndpoints)
		list, err := s.Endpoints(t.Context(), "acme", store.Page{Limit: 10})
		require.NoError(t, err)
		require.Len(t, list.Items, limit)

		require.NoError(t, s.CreateEndpoint(t.Context(), newEndpoint("other", noon), limit), "the limit is per tenant")
		remove(t, s, list.Items[0], noon)
		require.NoError(t, s.CreateEndpoint(t.Context(), newEndpoint("acme", noon), limit), "a tombstone does not count")
	})
}

func TestConcurrentUpdatesEachTakeARevision(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		const updates = 8
		e := create(t, s, "acme", noon)
		var updating errgroup.Group
		for range updates {
			updating.Go(func() error {
				_, err := s.UpdateEndpoint(t.Context(), "acme", e.ID, func(e *endpoint.Endpoint) error {
					e.MaxConcurrency++
					return nil
				})
				return err
			})
		}
		require.NoError(t, updating.Wait())

		got, err := s.Endpoint(t.Context(), "acme", e.ID)
		require.NoError(t, err)
		assert.Equal(t, e.MaxConcurrency+updates, got.MaxConcurrency)
		assert.Equal(t, e.Revision+updates, got.Revision)
	})
}
