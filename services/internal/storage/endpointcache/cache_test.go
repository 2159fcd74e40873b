package endpointcache

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func onEveryDialect(t *testing.T, test func(*testing.T, *store.Store, *Cache)) {
	t.Helper()
	for name, open := range storetest.Dialects {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			test(t, s, New(s))
		})
	}
}

func newEndpoint(tenant string, eventTypes ...string) *endpoint.Endpoint {
	return &endpoint.Endpoint{
		ID: ids.Endpoint.New(time.Now()), Tenant: tenant, EventTypes: eventTypes, Credentials: credentials.Sealed{Box: []byte("sealed")},
	}
}

func create(t *testing.T, s *store.Store, tenant string, eventTypes ...string) string {
	t.Helper()
	e := newEndpoint(tenant, eventTypes...)
	require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, e))
	return e.ID
}

func update(t *testing.T, s *store.Store, id string, change func(*endpoint.Endpoint)) {
	t.Helper()
	_, err := s.Endpoints.Update(t.Context(), "acme", id, func(e *endpoint.Endpoint) error {
		change(e)
		return nil
	})
	require.NoError(t, err)
}

func subscribers(c *Cache, tenant, eventType string) []string {
	var found []string
	for _, e := range c.Subscribers(tenant, eventType) {
		found = append(found, e.ID)
	}
	return found
}

func TestSubscribersMatchTenantAndType(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Cache) {
		all, orders := create(t, s, "acme"), create(t, s, "acme", "order.*")
		create(t, s, "globex")
		require.NoError(t, c.Refresh(t.Context()))

		assert.ElementsMatch(t, []string{all, orders}, subscribers(c, "acme", "order.paid"))
		assert.Equal(t, []string{all}, subscribers(c, "acme", "user.created"))
		assert.Empty(t, subscribers(c, "initech", "order.paid"))
		assert.Nil(t, c.Endpoint("ep_unknown"))
	})
}

func TestChangesReplaceAndDeletionRemoves(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Cache) {
		id := create(t, s, "acme", "order.*")
		require.NoError(t, c.Refresh(t.Context()))
		before := c.Endpoint(id)

		update(t, s, id, func(e *endpoint.Endpoint) { e.EventTypes = []string{"user.*"} })
		require.NoError(t, c.Refresh(t.Context()))
		assert.Empty(t, subscribers(c, "acme", "order.paid"))
		assert.Equal(t, []string{id}, subscribers(c, "acme", "user.created"))
		assert.True(t, before.EventTypes.Matches("order.paid"), "what was handed out is not changed")

		update(t, s, id, func(e *endpoint.Endpoint) { e.DeletedAt = time.Now() })
		require.NoError(t, c.Refresh(t.Context()))
		assert.Empty(t, subscribers(c, "acme", "user.created"))
		assert.Nil(t, c.Endpoint(id))
	})
}

// This is "create, then publish", while others create and refresh too.
func TestARefreshSeesAllThatWasCreatedBeforeIt(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Cache) {
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for range 25 {
					e := newEndpoint("acme")
					assert.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, e))
					assert.NoError(t, c.Refresh(t.Context()))
					assert.Contains(t, subscribers(c, "acme", "order.paid"), e.ID)
				}
			})
		}
		callers.Wait()
		assert.Len(t, c.Subscribers("acme", "order.paid"), 100)
	})
}

func TestAFailedRefreshKeepsTheLastKnownEndpoints(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store, c *Cache) {
		id := create(t, s, "acme")
		require.NoError(t, c.Refresh(t.Context()))

		require.NoError(t, s.Close())
		require.Error(t, c.Refresh(t.Context()))
		assert.Equal(t, []string{id}, subscribers(c, "acme", "order.paid"))
	})
}

func TestARestoredDatabaseReplacesTheCacheAtomically(t *testing.T) {
	live, backup := storetest.SQLite(t), storetest.SQLite(t)
	create(t, live, "acme")
	lost, restored := create(t, live, "acme"), create(t, backup, "acme")
	c := New(live)
	require.NoError(t, c.Refresh(t.Context()))

	c.store = backup
	var refreshing sync.WaitGroup
	refreshing.Go(func() { assert.NoError(t, c.Refresh(t.Context())) })
	// Fan-out may be matching events meanwhile, and must never find the tenant without endpoints.
	for c.Endpoint(restored) == nil && !t.Failed() {
		assert.NotEmpty(t, c.Subscribers("acme", "order.paid"))
	}
	refreshing.Wait()

	assert.Equal(t, []string{restored}, subscribers(c, "acme", "order.paid"))
	assert.Nil(t, c.Endpoint(lost))
}

// The sender must go on while fan-out's refresh waits for a database that hangs.
func TestARefreshDoesNotWaitForAnotherBeyondItsDeadline(t *testing.T) {
	c := New(storetest.SQLite(t))
	require.True(t, c.refreshing.TryAcquire(1))
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	require.ErrorIs(t, c.Refresh(ctx), context.DeadlineExceeded)
}
