package backlog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func addToSizes(deltas map[Key]int64) sqldb.Insertion {
	keys := slices.SortedFunc(maps.Keys(deltas), compareKeys)
	return sqldb.Insertion{Table: "shelves", Columns: []sqldb.Column{
		sqldb.ColumnOf("endpoint_id", keys, func(k Key) string { return k.EndpointID }),
		sqldb.ColumnOf("source_partition", keys, func(k Key) int64 { return int64(k.Partition) }),
		sqldb.ColumnOf("size", keys, func(k Key) int64 { return deltas[k] }),
	}, OnConflict: "(endpoint_id, source_partition) DO UPDATE SET size = shelves.size + excluded.size"}
}

// KeySize is how many rows a backlog has.
type KeySize struct {
	Key
	Size int64
}

// Sizes lists every backlog that has rows.
func (s *Store) Sizes(ctx context.Context) ([]KeySize, error) {
	scan := sqldb.ScanFields(func(size *KeySize) []any { return []any{&size.Partition, &size.EndpointID, &size.Size} })
	return sqldb.QueryAll(ctx, s.db.Reader, scan, `SELECT source_partition, endpoint_id, size FROM shelves WHERE size > 0`)
}

// Summary describes the deliveries that are parked for one endpoint, over all partitions.
type Summary struct {
	EndpointID string
	Count      int64
	// Since is when the oldest was parked.
	Since time.Time
	// Blocked is how many of them wait in a key queue for a retry or an earlier delivery. Parked ones never do.
	Blocked int64
}

// Ready is how many could be sent now, if the endpoint took them.
func (s Summary) Ready() int64 { return s.Count - s.Blocked }

// Summaries returns a summary, by endpoint id, for each of the endpoints that has parked deliveries.
func (s *Store) Summaries(ctx context.Context, endpointIDs []string) (map[string]Summary, error) {
	scan := sqldb.ScanFields(func(b *Summary) []any { return []any{&b.EndpointID, &b.Count, sqldb.Millis(&b.Since)} })
	backlogs := map[string]Summary{}
	for chunk := range slices.Chunk(endpointIDs, sqldb.MaxInList) {
		var args sqldb.Arguments
		query := `SELECT endpoint_id, CAST(sum(size) AS bigint), min((SELECT parked_at FROM backlog b
				WHERE b.source_partition = s.source_partition AND b.endpoint_id = s.endpoint_id ORDER BY source_offset LIMIT 1))
			FROM shelves s WHERE endpoint_id IN (` + args.BindAll(chunk) + `) GROUP BY endpoint_id`
		found, err := sqldb.QueryAll(ctx, s.db.Reader, scan, query, args...)
		if err != nil {
			return nil, fmt.Errorf("read the endpoints' backlogs: %w", err)
		}
		for _, backlog := range found {
			backlogs[backlog.EndpointID] = backlog
		}
	}
	return backlogs, nil
}

// Largest counts all parked deliveries, and lists the endpoints that have the most.
func (s *Store) Largest(ctx context.Context, limit int) (total int64, largest []Summary, err error) {
	total, err = sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[int64], `SELECT CAST(coalesce(sum(size), 0) AS bigint) FROM shelves`)
	if err != nil || total == 0 {
		return 0, nil, err
	}
	endpointIDs, err := sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string],
		`SELECT endpoint_id FROM shelves GROUP BY endpoint_id ORDER BY sum(size) DESC, endpoint_id LIMIT $1`, limit)
	if err != nil {
		return 0, nil, err
	}
	summaries, err := s.Summaries(ctx, endpointIDs)
	for _, id := range endpointIDs {
		if summary, remains := summaries[id]; remains {
			largest = append(largest, summary)
		}
	}
	return total, largest, err
}
