package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func TestAnIncidentHasOneWorkerAtATime(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, later, latest := t.Context(), noon.Add(time.Hour), noon.Add(2*time.Hour)
		require.NoError(t, s.WakeIncidents(ctx, []string{someEndpoint}))
		first, err := s.LeaseIncident(ctx, someEndpoint, noon, leaseFrom(noon, "a"))
		require.NoError(t, err)
		require.NoError(t, s.RenewIncident(ctx, someEndpoint, leaseFrom(later, "a")))
		_, err = s.LeaseIncident(ctx, someEndpoint, later, leaseFrom(later, "b"))
		require.ErrorIs(t, err, store.ErrNotFound, "the lease was renewed")

		second, err := s.LeaseIncident(ctx, someEndpoint, latest, leaseFrom(latest, "b"))
		require.NoError(t, err)
		require.ErrorIs(t, s.SaveIncident(ctx, first, "a"), store.ErrNotFound)
		require.NoError(t, s.ReleaseIncident(ctx, second, "b", latest))
		require.ErrorIs(t, s.RenewIncident(ctx, someEndpoint, leaseFrom(latest, "b")), store.ErrNotFound, "a late heartbeat")
		due, err := s.DueIncidents(ctx, latest, 10)
		require.NoError(t, err)
		assert.Equal(t, []string{someEndpoint}, due)
	})
}
