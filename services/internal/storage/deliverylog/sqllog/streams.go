package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// EventTypes jumps from each type to the next in the index. DISTINCT would read a row for every endpoint that had the type.
func (l *Log) EventTypes(ctx context.Context, tenant string, limit int) ([]string, error) {
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], `WITH RECURSIVE types (name, position) AS (
			SELECT min(event_type), 1 FROM streams WHERE tenant = $1
			UNION ALL
			SELECT (SELECT min(event_type) FROM streams WHERE tenant = $1 AND event_type > types.name), position + 1
			FROM types WHERE name IS NOT NULL AND position < $2)
		SELECT name FROM types WHERE name IS NOT NULL ORDER BY position`, tenant, limit)
}

func (l *Log) NextTenant(ctx context.Context, tenant string) (string, error) {
	return sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[string], `SELECT tenant FROM streams WHERE tenant > $1 ORDER BY tenant LIMIT 1`, tenant)
}

type stream struct {
	tenant, endpointID, eventType string
	used                          bool
}

// streamIsUsed is the condition that a row of streams has deliveries. The ORDER BY makes the planner use the index.
const streamIsUsed = `(SELECT d.status FROM deliveries d WHERE d.endpoint_id = streams.endpoint_id AND d.event_type = streams.event_type
	ORDER BY d.status, d.replayed, d.id LIMIT 1) IS NOT NULL`

// Prune removes the streams whose deliveries have all expired.
func (l *Log) Prune(ctx context.Context) error {
	scan := sqldb.ScanFields(func(found *stream) []any {
		return []any{&found.tenant, &found.endpointID, &found.eventType, &found.used}
	})
	for last := (stream{}); ; {
		page, err := sqldb.QueryAll(ctx, l.db.Reader, scan, `SELECT tenant, endpoint_id, event_type, `+streamIsUsed+` FROM streams
			WHERE (tenant, endpoint_id, event_type) > ($1, $2, $3) ORDER BY tenant, endpoint_id, event_type LIMIT $4`,
			last.tenant, last.endpointID, last.eventType, sqldb.ChunkRows)
		if err != nil || len(page) == 0 {
			return err
		}
		last = page[len(page)-1]
		if !slices.ContainsFunc(page, func(found stream) bool { return !found.used }) {
			continue
		}
		if err := l.deleteUnusedStreams(ctx, page[0], last); err != nil {
			return fmt.Errorf("remove unused streams: %w", err)
		}
	}
}

// deleteUnusedStreams checks again while projectors are locked out. Otherwise a projector that had seen the stream's row could commit a
// delivery after its deletion, and no search by endpoint, and so no recovery, would find that delivery.
func (l *Log) deleteUnusedStreams(ctx context.Context, first, last stream) error {
	return sqldb.InTransaction(ctx, l.db.Writer, func(tx *sql.Tx) error {
		if err := l.dialect.excludeWriters(ctx, tx, "streams"); err != nil {
			return err
		}
		return sqldb.Exec(ctx, tx, `DELETE FROM streams WHERE (tenant, endpoint_id, event_type) >= ($1, $2, $3)
			AND (tenant, endpoint_id, event_type) <= ($4, $5, $6) AND NOT (`+streamIsUsed+`)`,
			first.tenant, first.endpointID, first.eventType, last.tenant, last.endpointID, last.eventType)
	})
}
