package controldb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAnIncidentHasOneWorkerAtATime(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, later, latest := t.Context(), Noon.Add(time.Hour), Noon.Add(2*time.Hour)
		require.NoError(t, s.Incidents.Wake(ctx, []string{SomeEndpoint}))
		first, err := s.Incidents.Acquire(ctx, SomeEndpoint, Noon, leaseFrom(Noon, "a"))
		require.NoError(t, err)
		require.NoError(t, s.Incidents.Renew(ctx, SomeEndpoint, leaseFrom(later, "a")))
		_, err = s.Incidents.Acquire(ctx, SomeEndpoint, later, leaseFrom(later, "b"))
		require.ErrorIs(t, err, storage.ErrNotFound, "the lease was renewed")

		second, err := s.Incidents.Acquire(ctx, SomeEndpoint, latest, leaseFrom(latest, "b"))
		require.NoError(t, err)
		require.ErrorIs(t, s.Incidents.Save(ctx, first, "a"), storage.ErrNotFound)
		require.NoError(t, s.Incidents.Release(ctx, second, "b", latest))
		require.ErrorIs(t, s.Incidents.Renew(ctx, SomeEndpoint, leaseFrom(latest, "b")), storage.ErrNotFound, "a late heartbeat")
		due, err := s.Incidents.Due(ctx, latest, 10)
		require.NoError(t, err)
		assert.Equal(t, []string{SomeEndpoint}, due)
	})
}
