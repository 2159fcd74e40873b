package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// withoutErased drops the entries of erased tenants before any engine sees them, so that a rebuild brings nothing back.
type withoutErased struct {
	deliverylog.Log
	erasures *controldb.Erasures
}

func (l withoutErased) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	erased, err := l.erasures.Erased(ctx)
	if err != nil {
		return err
	}
	return l.Log.Project(ctx, slices.DeleteFunc(slices.Clone(entries), func(entry *hookferryv1.LogEntry) bool {
		return erased.Covers(entry.GetEvent().GetTenant(), entry.GetEventRef())
	}))
}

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
	if err := cmp.Or(s.Backlog.Erase(ctx, deleted), s.DeadLetters.Erase(ctx, erasure), s.Log.Erase(ctx, erasure, deleted)); err != nil {
		return err
	}
	return s.Erasures.MarkPurged(ctx, erasure, now)
}
