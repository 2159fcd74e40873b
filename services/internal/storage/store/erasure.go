package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// PurgeErased removes the rows of erased tenants from every store. writeTimeout is the longest that a write can take.
func (s *Store) PurgeErased(ctx context.Context, now time.Time, writeTimeout time.Duration) error {
	due, err := s.Erasures.ToPurge(ctx, now, writeTimeout)
	for _, erasure := range due {
		if err := s.purge(ctx, erasure, now); err != nil {
			return fmt.Errorf("purge %s: %w", erasure.Tenant, err)
		}
	}
	return err
}

func (s *Store) purge(ctx context.Context, erasure storage.Erasure, now time.Time) error {
	deleted, err := s.Endpoints.DeletedOf(ctx, erasure.Tenant)
	if err != nil {
		return err
	}
	// The log comes last, because it takes the longest. A sender would drop the parked deliveries too, but there may be no sender running.
	err = cmp.Or(s.Backlog.Erase(ctx, deleted), s.KeyQueue.Erase(ctx, deleted),
		s.DeadLetters.Erase(ctx, erasure), s.Removals.Erase(ctx, erasure), s.Log.Erase(ctx, erasure, deleted))
	if err != nil {
		return err
	}
	return s.Erasures.MarkPurged(ctx, erasure, now)
}
