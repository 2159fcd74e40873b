package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// scannedEvents is how many events one statement looks through.
const scannedEvents = 10 * chunkRows

// PurgeErased removes erased tenants' rows: at once, and again once settle has
// passed, for the writes that were under way at the erasure.
func (s *Store) PurgeErased(ctx context.Context, now time.Time, settle time.Duration) error {
	due, err := queryAll(ctx, s.reader, scanErasure, `SELECT tenant, erased_at FROM erasures
		WHERE purged_at = 0 OR purged_at < erased_at + $1 AND erased_at + $1 <= $2`, settle.Milliseconds(), now.UnixMilli())
	if err != nil {
		return err
	}
	for _, e := range due {
		for _, purge := range []func(context.Context, erasure) error{s.purgeDeliveries, s.purgeBacklog, s.purgeSummaries, s.purgeEvents} {
			if err := purge(ctx, e); err != nil {
				return fmt.Errorf("purge %s: %w", e.tenant, err)
			}
		}
		_, err := s.writer.ExecContext(ctx, `UPDATE erasures SET purged_at = $1 WHERE tenant = $2 AND erased_at = $3`, now.UnixMilli(), e.tenant, e.at.UnixMilli())
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) purgeDeliveries(ctx context.Context, e erasure) error {
	for {
		found, err := queryAll(ctx, s.reader, scanValue[string], `SELECT id FROM deliveries WHERE tenant = $1 AND event_ref || '' < $2 LIMIT $3`,
			e.tenant, e.firstKept(), boundValues)
		if err != nil || len(found) == 0 {
			return err
		}
		var args arguments
		list := args.bindAll(found)
		err = inTransaction(ctx, s.writer, func(tx *sql.Tx) error {
			_, first := tx.ExecContext(ctx, `DELETE FROM deliveries WHERE id IN (`+list+`)`, args...)
			_, second := tx.ExecContext(ctx, `DELETE FROM attempts WHERE delivery_id IN (`+list+`)`, args...)
			return cmp.Or(first, second)
		})
		if err != nil {
			return err
		}
	}
}

const tombstonesOfTenant = `SELECT id FROM endpoints WHERE tenant = $1 AND deleted_at > 0`

// purgeBacklog does not wait for a sender, which would end these deliveries too.
func (s *Store) purgeBacklog(ctx context.Context, e erasure) error {
	deleted, err := queryAll(ctx, s.reader, scanValue[string], tombstonesOfTenant, e.tenant)
	if err != nil {
		return err
	}
	shelves, err := s.Shelves(ctx)
	for _, shelf := range shelves {
		for more := slices.Contains(deleted, shelf.EndpointID); more && err == nil; {
			var rows []Parked
			if rows, err = s.ParkedFrom(ctx, shelf.Shelf, 0, 50); err == nil {
				more, err = len(rows) > 0, s.Unpark(ctx, rows)
			}
		}
	}
	return err
}

func (s *Store) purgeSummaries(ctx context.Context, e erasure) error {
	_, streams := s.writer.ExecContext(ctx, `DELETE FROM streams WHERE tenant = $1
		AND endpoint_id IN (`+tombstonesOfTenant+` AND deleted_at <= $2)`, e.tenant, e.at.UnixMilli())
	_, rollups := s.writer.ExecContext(ctx, `DELETE FROM rollups WHERE endpoint_id IN (`+tombstonesOfTenant+`)`, e.tenant)
	_, letters := s.writer.ExecContext(ctx, `DELETE FROM dead_letters WHERE tenant = $1 AND id < $2`, e.tenant, e.firstKept())
	return cmp.Or(streams, rollups, letters)
}

// purgeEvents walks the whole table in steps. An index by tenant would tax every event for this rare job.
func (s *Store) purgeEvents(ctx context.Context, e erasure) error {
	for from := ""; from < e.firstKept(); {
		to, err := queryOne(ctx, s.reader, scanValue[string], `SELECT ref FROM events WHERE ref >= $1 ORDER BY ref LIMIT 1 OFFSET $2`, from, scannedEvents)
		if errors.Is(err, ErrNotFound) {
			to = afterAllIDs
		} else if err != nil {
			return err
		}
		to = min(to, e.firstKept())
		if _, err := s.writer.ExecContext(ctx, `DELETE FROM events WHERE ref >= $1 AND ref < $2 AND tenant = $3`, from, to, e.tenant); err != nil {
			return err
		}
		from = to
	}
	return nil
}
