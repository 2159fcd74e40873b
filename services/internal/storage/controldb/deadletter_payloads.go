package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// RemovePayloads empties the dead letters that a removal covers. It returns their number, with those that were empty already, and those
// that are still kept for another tenant of their list.
func (s *DeadLetters) RemovePayloads(ctx context.Context, r Removal) (int64, error) {
	if err := s.identifyAll(ctx); err != nil {
		return 0, err
	}
	first, last := eventrule.ConvertedIDs(r.EventID)
	args := sqldb.Arguments{r.Tenant, r.EventID, first, last, r.FirstKeptRef}
	// Each part is one range of an index, which an OR would not be.
	const covered = `SELECT id FROM dead_letters WHERE %[1]s AND %[2]s = $2 AND event_ref < $5
		UNION SELECT id FROM dead_letters WHERE %[1]s AND %[2]s BETWEEN $3 AND $4 AND event_ref < $5`
	own := fmt.Sprintf(covered, `tenant = $1`, `event_id`) + ` UNION ` + fmt.Sprintf(covered, correctedFor(`$1`), `corrected_event_id`)
	listed := fmt.Sprintf(covered, listHas(`$1`), `event_id`)
	count, err := sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[int64], `SELECT count(*) FROM (`+own+` UNION `+listed+`) AS covered`, args...)
	if err != nil || count == 0 {
		return 0, err
	}
	return count, cmp.Or(s.removePayloadsWhere(ctx, `id IN (`+own+`)`, args), s.emptyUnkeptLists(ctx, `id IN (`+listed+`)`, args))
}

// ExpirePayloads empties the dead letters that are older than their type is kept.
func (s *DeadLetters) ExpirePayloads(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) error {
	if err := s.identifyAll(ctx); err != nil {
		return err
	}
	for eventType, age := range keep.ByType {
		if age == 0 {
			continue
		}
		if err := s.removePayloadsWhere(ctx, `id < $1 AND event_type = $2`, sqldb.Arguments{ids.Ref.Floor(now.Add(-age)), eventType}); err != nil {
			return err
		}
	}
	if keep.Default == 0 {
		return nil
	}
	args, others := sqldb.Arguments{ids.Ref.Floor(now.Add(-keep.Default))}, `id < $1`
	if len(keep.ByType) > 0 {
		others += ` AND event_type NOT IN (` + args.BindAll(slices.Collect(maps.Keys(keep.ByType))) + `)`
	}
	return s.removePayloadsWhere(ctx, others, args)
}

func (s *DeadLetters) removePayloadsWhere(ctx context.Context, condition string, args sqldb.Arguments) error {
	scan := sqldb.ScanFields(func(letter *DeadLetter) []any { return []any{&letter.ID, &letter.Reason} })
	query := fmt.Sprintf(`SELECT id, reason FROM dead_letters WHERE payload_removed = 0 AND %s ORDER BY id LIMIT %d`, condition, sqldb.MaxInList)
	for more := true; more; {
		letters, err := sqldb.QueryAll(ctx, s.db.Reader, scan, query, args...)
		if err == nil && len(letters) > 0 {
			err = s.removePayloadsOf(ctx, letters)
		}
		if err != nil {
			return fmt.Errorf("remove the payloads of dead letters: %w", err)
		}
		more = len(letters) == sqldb.MaxInList
	}
	return nil
}

// removePayloadsOf also marks the letters as truncated, so that a replica of an older release does not republish them.
func (s *DeadLetters) removePayloadsOf(ctx context.Context, letters []DeadLetter) error {
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		for _, letter := range letters {
			err := sqldb.Exec(ctx, tx, `UPDATE dead_letters SET payload_removed = 1, truncated = 1, reason = $1, record_headers = 'null',
				record_key = NULL, record_value = NULL, group_id = CASE WHEN reason = $1 THEN group_id ELSE '' END WHERE id = $2`, letter.WithoutPayload().Reason, letter.ID)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// identifyAll notes which event each dead letter holds, where an older release has stored it without that.
func (s *DeadLetters) identifyAll(ctx context.Context) error {
	for {
		letterIDs, err := sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string],
			`SELECT id FROM dead_letters WHERE event_ref = '' ORDER BY id LIMIT $1`, sqldb.ChunkRows)
		if err != nil || len(letterIDs) == 0 {
			return err
		}
		// One at a time, because a record may be large.
		for _, id := range letterIDs {
			if err := s.identify(ctx, id); err != nil && !errors.Is(err, storage.ErrNotFound) {
				return fmt.Errorf("read the dead letter %s: %w", id, err)
			}
		}
	}
}

func (s *DeadLetters) identify(ctx context.Context, id string) error {
	letter, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	held := eventOf(id, letter.DeadLetter)
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET tenant = $1, tenants = $2, event_ref = $3, event_id = $4, event_type = $5
		WHERE id = $6 AND event_ref = ''`, tenantColumn(held.Tenants), tenantsColumn(held.Tenants), held.Ref, held.ID, held.Type, id)
}
