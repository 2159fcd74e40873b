package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// withoutRemoved drops the entries of erased tenants, and strips those whose payload was removed, before any engine sees them. So neither
// a rebuild nor a late entry brings anything back.
type withoutRemoved struct {
	deliverylog.Log
	removals *controldb.Removals
}

func (l withoutRemoved) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	if len(entries) == 0 {
		return nil
	}
	publications := make([]controldb.Publication, len(entries))
	for i, entry := range entries {
		publications[i] = controldb.Publication{Tenant: entry.GetEvent().GetTenant(), EventID: entry.GetEvent().GetId(), Ref: entry.GetEventRef()}
	}
	gone, err := l.removals.Check(ctx, publications)
	if err != nil {
		return err
	}
	kept := make([]*hookferryv1.LogEntry, 0, len(entries))
	for i, p := range publications {
		switch {
		case gone.Erased.Covers(p.Tenant, p.Ref):
		case gone.PayloadOf(p):
			kept = append(kept, deliverylog.WithoutPayload(entries[i]))
		default:
			kept = append(kept, entries[i])
		}
	}
	return l.Log.Project(ctx, kept)
}

// Removed counts what has the id that RemovePayload was given, whether or not it still had its payload.
type Removed struct{ Events, DeadLetters int }

// RemovePayload removes for good the payloads that a tenant has published under an id up to now, and the bodies of their attempts, from
// the log and the dead letters. That includes publications that have not reached them yet. It is safe to repeat.
func (s *Store) RemovePayload(ctx context.Context, tenant, eventID string, now time.Time, audit controldb.AuditEntry) (Removed, error) {
	removal := controldb.Removal{Tenant: tenant, EventID: eventID, FirstKeptRef: ids.Ref.Floor(now.Add(time.Millisecond)), At: now}
	// This comes first, so that no write that begins later stores the payload, and so that the projector finishes after a crash.
	if err := s.Removals.Add(ctx, removal, audit); err != nil {
		return Removed{}, fmt.Errorf("record the removal: %w", err)
	}
	refs, err := s.refsOf(ctx, removal, storage.AfterAllIDs)
	if err != nil {
		return Removed{}, err
	}
	// A broker's or a producer's clock may be ahead of ours.
	if len(refs) > 0 && refs[0] >= removal.FirstKeptRef {
		newest, _ := ids.Ref.Time(refs[0])
		removal.FirstKeptRef = ids.Ref.Floor(newest.Add(time.Millisecond))
		if err := s.Removals.Add(ctx, removal, audit); err != nil {
			return Removed{}, fmt.Errorf("record the removal: %w", err)
		}
	}
	if err := s.removeFromLog(ctx, tenant, refs); err != nil {
		return Removed{}, err
	}
	letters, err := s.DeadLetters.RemovePayloads(ctx, removal)
	return Removed{Events: len(refs), DeadLetters: int(letters)}, err
}

// refsOf lists, newest first, the publications of a removal's id that come before a ref.
func (s *Store) refsOf(ctx context.Context, r controldb.Removal, before string) (refs []string, _ error) {
	// A page is small, because each event comes with its deliveries.
	for page := (storage.Page{Before: before, Limit: 20}); page.Before != ""; {
		events, err := s.Log.Events(ctx, r.EventID, r.Tenant, page)
		if err != nil {
			return nil, fmt.Errorf("find the event: %w", err)
		}
		for _, e := range events.Items {
			refs = append(refs, e.Ref)
		}
		page.Before = events.Next
	}
	return refs, nil
}

func (s *Store) removeFromLog(ctx context.Context, tenant string, refs []string) error {
	const refsPerCall = 200
	for chunk := range slices.Chunk(refs, refsPerCall) {
		if err := s.Log.RemovePayloads(ctx, tenant, chunk); err != nil {
			return fmt.Errorf("remove payloads from the log: %w", err)
		}
	}
	return nil
}

// SweepRemovals repeats the removals that are due, which catches what was written without knowing of them.
func (s *Store) SweepRemovals(ctx context.Context, now time.Time) error {
	for {
		due, err := s.Removals.ToSweep(ctx, now)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.sweep(ctx, due, now); err != nil {
			return err
		}
	}
}

func (s *Store) sweep(ctx context.Context, due []controldb.Removal, now time.Time) error {
	refsByTenant, inLog := map[string][]string{}, make([]bool, len(due))
	for i, r := range due {
		refs, err := s.refsOf(ctx, r, r.FirstKeptRef)
		if err != nil {
			return err
		}
		refsByTenant[r.Tenant], inLog[i] = append(refsByTenant[r.Tenant], refs...), len(refs) > 0
		if _, err := s.DeadLetters.RemovePayloads(ctx, r); err != nil {
			return err
		}
	}
	for tenant, refs := range refsByTenant {
		if err := s.removeFromLog(ctx, tenant, refs); err != nil {
			return err
		}
	}
	for i, r := range due {
		if err := s.Removals.MarkSwept(ctx, r, now, inLog[i]); err != nil {
			return err
		}
	}
	return nil
}
