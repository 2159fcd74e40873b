package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Expire removes what is older than keep from the log, and the dead letters and finished jobs of the same age.
func (s *Store) Expire(ctx context.Context, now time.Time, keep time.Duration) error {
	cutoff, err := s.Log.Expire(ctx, now, keep)
	return errors.Join(err, s.Tables.Expire(ctx, now, cutoff))
}

// ExpirePayloads removes the payloads that are older than their type is kept, from the log and the dead letters.
func (s *Store) ExpirePayloads(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) error {
	if keep.Default == 0 && len(keep.ByType) == 0 {
		return nil
	}
	return errors.Join(s.Log.ExpirePayloads(ctx, now, keep), s.DeadLetters.ExpirePayloads(ctx, now, keep))
}

// FailPendingOfDeleted ends the pending deliveries of the endpoints that were deleted since a time.
// The sender logs the same result, but only when each delivery comes due.
func (s *Store) FailPendingOfDeleted(ctx context.Context, since time.Time) error {
	deleted, err := s.Endpoints.DeletedSince(ctx, since)
	if err != nil {
		return fmt.Errorf("list deleted endpoints: %w", err)
	}
	for _, e := range deleted {
		if err := s.Log.FailPending(ctx, e); err != nil {
			return fmt.Errorf("end the deliveries of %s: %w", e.ID, err)
		}
	}
	return nil
}

// PruneTombstones removes the endpoints that were deleted long ago and have no deliveries left in the log.
func (s *Store) PruneTombstones(ctx context.Context, now time.Time) error {
	for after := ""; ; {
		old, err := s.Endpoints.OldTombstones(ctx, now, after)
		if err != nil || len(old) == 0 {
			return err
		}
		var unused []string
		for _, e := range old {
			logged, err := s.Log.Count(ctx, deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID}, 1)
			if err != nil {
				return err
			}
			if after = e.ID; logged == 0 {
				unused = append(unused, e.ID)
			}
		}
		if err := s.Endpoints.RemoveTombstones(ctx, unused); err != nil {
			return fmt.Errorf("remove old tombstones: %w", err)
		}
	}
}
