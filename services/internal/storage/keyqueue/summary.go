package keyqueue

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// dueKeysCounted is where counting stops. It is enough to tell whether the keys could fill an endpoint's concurrency.
const dueKeysCounted = 1000

// Summary describes one endpoint's rows.
type Summary struct {
	EndpointID    string
	Size, DueKeys int64
	// Since is that of the row which has waited longest.
	Since time.Time
}

const oldestSince = `(SELECT since FROM queued_deliveries d WHERE d.endpoint_id = q.endpoint_id ORDER BY since LIMIT 1)`

// Summaries describes the queues of those endpoints that have rows.
func (s *Store) Summaries(ctx context.Context, endpointIDs []string, now time.Time) (summaries []Summary, err error) {
	scan := sqldb.ScanFields(func(q *Summary) []any { return []any{&q.EndpointID, &q.Size, &q.DueKeys, sqldb.Millis(&q.Since)} })
	// Most endpoints have no queue, and for them this is the only query.
	var queued []string
	err = eachIn(ctx, s.db.Reader, `SELECT endpoint_id FROM key_queues WHERE endpoint_id IN`, endpointIDs, ``, sqldb.ScanValue[string],
		func(id string) { queued = append(queued, id) })
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(queued, sqldb.MaxInList) {
		var args sqldb.Arguments
		query := `SELECT endpoint_id, size, (SELECT count(*) FROM (SELECT 1 FROM queued_keys k WHERE k.endpoint_id = q.endpoint_id
			AND k.due_at <= ` + args.Bind(now.UnixMilli()) + ` ORDER BY k.due_at LIMIT ` + strconv.Itoa(dueKeysCounted) + `) due), ` + oldestSince + `
			FROM key_queues q WHERE size > 0 AND endpoint_id IN (` + args.BindAll(chunk) + `)`
		found, err := readAll(ctx, s, scan, query, args...)
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, found...)
	}
	return summaries, nil
}

// Totals counts the rows of all queues.
type Totals struct{ Ordered, Pulled int64 }

// Largest counts all rows, and lists the endpoints that have the most.
func (s *Store) Largest(ctx context.Context, limit int) (totals Totals, endpointIDs []string, err error) {
	totals, err = sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanFields(func(t *Totals) []any { return []any{&t.Ordered, &t.Pulled} }),
		`SELECT CAST(coalesce(sum(size) FILTER (WHERE source_partition <> $1), 0) AS bigint),
		CAST(coalesce(sum(size) FILTER (WHERE source_partition = $1), 0) AS bigint) FROM key_queues`, Pulled)
	if err != nil || totals == (Totals{}) {
		return totals, nil, err
	}
	endpointIDs, err = sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string],
		`SELECT endpoint_id FROM key_queues WHERE size > 0 ORDER BY size DESC, endpoint_id LIMIT $1`, limit)
	return totals, endpointIDs, err
}
