package redis

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheIndexHasAnEndpointOnlyWhileItFails(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		listed := func() map[string]time.Time {
			all, err := store.Failing(t.Context(), 10)
			require.NoError(t, err)
			asked, err := store.FailedAt(t.Context(), []string{shop, "ep_other"})
			require.NoError(t, err)
			require.Equal(t, all, asked)
			return all
		}
		later := failure()
		later.At = noon.Add(time.Minute)
		apply(t, store, Failed(shop, 0, failure()), Failed(shop, 0, later), GraceMoved(shop, 0, noon))
		assert.Equal(t, map[string]time.Time{shop: later.At}, listed())

		snapshot, err := store.Snapshot(t.Context())
		require.NoError(t, err)
		require.NoError(t, store.Forget(t.Context(), shop))
		assert.Empty(t, listed(), "deleted")
		require.NoError(t, store.Restore(t.Context(), snapshot))
		assert.Equal(t, map[string]time.Time{shop: noon}, listed(), "restored")

		apply(t, store, Delivered(shop, 0))
		assert.Empty(t, listed(), "delivered")
		apply(t, store, failures(10, 0)...)
		assert.Empty(t, listed(), "disabled")
		apply(t, store, DisabledStateChanged(shop, firstEpoch), Failed(shop, 0, failure()))
		assert.Empty(t, listed(), "a failure from before Enable")
	})
}

func TestTheListOfFailingEndpointsIsBounded(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		apply(t, store, Failed("ep_1", 0, failure()), Failed("ep_2", 0, failure()), Failed("ep_3", 0, failure()))
		listed, err := store.Failing(t.Context(), 2)
		require.NoError(t, err)
		assert.Len(t, listed, 2)
	})
}
