package sqllog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// eventsPerScan is how many events one DELETE of an erasure examines.
const eventsPerScan = 10 * sqldb.ChunkRows

// Erase deletes in small transactions, so that it does not block the projector.
func (l *Log) Erase(ctx context.Context, e storage.Erasure, deleted []*endpoint.Endpoint) error {
	if err := l.eraseDeliveries(ctx, e); err != nil {
		return err
	}
	for chunk := range slices.Chunk(deleted, sqldb.ChunkRows) {
		if err := l.eraseStreamsAndRollups(ctx, e, chunk); err != nil {
			return err
		}
	}
	return l.eraseEvents(ctx, e)
}

func (l *Log) eraseStreamsAndRollups(ctx context.Context, e storage.Erasure, deleted []*endpoint.Endpoint) error {
	var all, erased []string
	for _, each := range deleted {
		all = append(all, each.ID)
		// An endpoint that was deleted later may have deliveries that are not erased.
		if !each.DeletedAt.After(e.At) {
			erased = append(erased, each.ID)
		}
	}
	return cmp.Or(
		l.deleteOfEndpoints(ctx, `DELETE FROM streams WHERE tenant = $1 AND`, sqldb.Arguments{e.Tenant}, erased),
		l.deleteOfEndpoints(ctx, `DELETE FROM rollups WHERE`, nil, all),
	)
}

func (l *Log) deleteOfEndpoints(ctx context.Context, statement string, args sqldb.Arguments, endpointIDs []string) error {
	if len(endpointIDs) == 0 {
		return nil
	}
	statement += ` endpoint_id IN (` + args.BindAll(endpointIDs) + `)`
	return sqldb.Exec(ctx, l.db.Writer, statement, args...)
}

func (l *Log) eraseDeliveries(ctx context.Context, e storage.Erasure) error {
	for {
		found, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string],
			`SELECT id FROM deliveries WHERE tenant = $1 AND event_ref || '' < $2 LIMIT $3`, e.Tenant, e.FirstKeptRef(), sqldb.MaxInList)
		if err != nil || len(found) == 0 {
			return err
		}
		var args sqldb.Arguments
		list := args.BindAll(found)
		err = sqldb.InTransaction(ctx, l.db.Writer, func(tx *sql.Tx) error {
			first := sqldb.Exec(ctx, tx, `DELETE FROM deliveries WHERE id IN (`+list+`)`, args...)
			second := sqldb.Exec(ctx, tx, `DELETE FROM attempts WHERE delivery_id IN (`+list+`)`, args...)
			return cmp.Or(first, second)
		})
		if err != nil {
			return err
		}
	}
}

// eraseEvents scans the whole table in chunks. An index by tenant would slow every insert for the sake of this rare job.
func (l *Log) eraseEvents(ctx context.Context, e storage.Erasure) error {
	for from := ""; from < e.FirstKeptRef(); {
		to, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[string],
			`SELECT ref FROM events WHERE ref >= $1 ORDER BY ref LIMIT 1 OFFSET $2`, from, eventsPerScan)
		if errors.Is(err, storage.ErrNotFound) {
			to = storage.AfterAllIDs
		} else if err != nil {
			return err
		}
		to = min(to, e.FirstKeptRef())
		for _, table := range []string{"events_keys", "events"} {
			if err := sqldb.Exec(ctx, l.db.Writer, `DELETE FROM `+table+` WHERE ref >= $1 AND ref < $2 AND tenant = $3`, from, to, e.Tenant); err != nil {
				return err
			}
		}
		from = to
	}
	return nil
}
