package store_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func newJob(at time.Time) *store.Recovery {
	return &store.Recovery{
		ID: ids.Recovery.New(at), Tenant: "acme", EndpointID: someEndpoint, Since: noon.Add(-time.Hour), Until: at,
		Rate: 100, Status: store.JobRunning, Total: 7, Batch: []string{},
	}
}

func leaseFrom(at time.Time, worker string) store.Lease {
	return store.Lease{Worker: worker, Until: at.Add(time.Minute)}
}

func TestAnEndpointHasOneRunningRecovery(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, first, second, dry := t.Context(), newJob(noon), newJob(noon.Add(time.Second)), newJob(noon.Add(time.Minute))
		dry.DryRun, dry.Status = true, store.JobCompleted
		require.NoError(t, s.CreateRecovery(ctx, first))
		require.NoError(t, s.CreateRecovery(ctx, dry))
		require.NoError(t, s.CancelRecovery(ctx, "other", first.ID, noon))
		require.ErrorIs(t, s.CreateRecovery(ctx, second), store.ErrRecoveryRunning)
		_, err := s.Recovery(ctx, "other", first.ID)
		require.ErrorIs(t, err, store.ErrNotFound)

		require.NoError(t, s.CancelRecovery(ctx, "acme", first.ID, noon))
		require.NoError(t, s.CancelRecovery(ctx, "acme", first.ID, noon.Add(time.Hour)))
		found, err := s.Recovery(ctx, "acme", first.ID)
		require.NoError(t, err)
		first.Status, first.FinishedAt = store.JobCancelled, noon
		assert.Equal(t, first, found)

		require.NoError(t, s.CreateRecovery(ctx, second))
		found, err = s.LatestRecovery(ctx, someEndpoint)
		require.NoError(t, err)
		assert.Equal(t, second, found)
	})
}

func TestARecoveryHasOneWorkerAtATime(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, later, job := t.Context(), noon.Add(time.Hour), newJob(noon)
		require.NoError(t, s.CreateRecovery(ctx, job))
		job, err := s.LeaseRecovery(ctx, job.ID, noon, leaseFrom(noon, "a"))
		require.NoError(t, err)
		job.Replayed, job.Batch = 2, []string{"dlv_1", "dlv_2"}
		require.NoError(t, s.SaveRecovery(ctx, job, "a"))
		require.NoError(t, s.RenewRecovery(ctx, job.ID, leaseFrom(later, "a")))
		require.NoError(t, s.ReleaseRecovery(ctx, job.ID, "b"))
		_, err = s.LeaseRecovery(ctx, job.ID, later, leaseFrom(later, "b"))
		require.ErrorIs(t, err, store.ErrNotFound, "the lease was renewed")

		later = later.Add(time.Hour)
		taken, err := s.LeaseRecovery(ctx, job.ID, later, leaseFrom(later, "b"))
		require.NoError(t, err)
		assert.Equal(t, job, taken)
		require.ErrorIs(t, s.SaveRecovery(ctx, job, "a"), store.ErrNotFound)
		require.ErrorIs(t, s.RenewRecovery(ctx, job.ID, leaseFrom(later, "a")), store.ErrNotFound)
	})
}

func TestARecoveryWaitsForTheWorkerOfACancelledOne(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, cancelled, next := t.Context(), newJob(noon), newJob(noon)
		require.NoError(t, s.CreateRecovery(ctx, cancelled))
		_, err := s.LeaseRecovery(ctx, cancelled.ID, noon, leaseFrom(noon, "a"))
		require.NoError(t, err)
		require.NoError(t, s.CancelRecovery(ctx, "acme", cancelled.ID, noon))
		require.ErrorIs(t, s.SaveRecovery(ctx, cancelled, "a"), store.ErrNotFound)
		require.NoError(t, s.CreateRecovery(ctx, next))
		_, err = s.LeaseRecovery(ctx, next.ID, noon, leaseFrom(noon, "b"))
		require.ErrorIs(t, err, store.ErrNotFound)

		require.NoError(t, s.ReleaseRecovery(ctx, cancelled.ID, "a"))
		taken, err := s.LeaseRecovery(ctx, next.ID, noon, leaseFrom(noon, "b"))
		require.NoError(t, err)
		assert.Equal(t, next, taken)
	})
}

func TestMissedDeliveriesAreCountedAndListedOldestFirst(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		job := newJob(noon)
		var missed []string
		for minute := range 12 {
			at := job.Since.Add(time.Duration(minute) * time.Minute)
			wanted := newState(at, []hookferryv1.DeliveryStatus{failed, skipped}[minute%2])
			test, replayed, elsewhere := newState(at, failed), newState(at, failed), newState(at, failed)
			test.Test, replayed.ReplayedBy, elsewhere.EndpointId = true, ids.Delivery.New(noon), ids.Endpoint.New(noon)
			e := newEvent("acme", at)
			e.Type = []string{"a", "b", "c"}[minute%3]
			project(t, s, e.first(wanted, test, replayed, elsewhere, newState(at, delivered), newState(at, pending)))
			missed = append(missed, wanted.GetId())
		}
		project(t, s, newEvent("acme", noon).first(newState(job.Since.Add(-time.Millisecond), failed), newState(job.Until, failed)))

		for after, want := range map[string][]string{"": missed[:5], missed[0]: missed[1:6], missed[9]: missed[10:], missed[11]: nil} {
			found, err := s.OldestDeliveries(t.Context(), job.Missed(), after, 5)
			require.NoError(t, err)
			assert.Equal(t, want, found)
		}
		for atMost, want := range map[int64]int64{5: 5, math.MaxInt64: 12} {
			count, err := s.CountDeliveries(t.Context(), job.Missed(), atMost)
			require.NoError(t, err)
			assert.Equal(t, want, count)
		}
		job.Tenant = "other"
		count, err := s.CountDeliveries(t.Context(), job.Missed(), 5)
		require.NoError(t, err)
		assert.Zero(t, count)
	})
}
