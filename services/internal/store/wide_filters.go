package store

import (
	"context"
	"fmt"
)

// maxMergedStreams is how many streams a search merges at most. A stream is one endpoint's deliveries of
// one type. Each costs a probe of the index for every state and, on PostgreSQL, every day.
const maxMergedStreams = 50

// index is one on the deliveries.
type index struct{ name, columns string }

// wideFilterIndexes serve a filter on one column that covers more streams than a search merges. An index
// taxes every delivery, so each is built only once some tenant has such a filter.
var wideFilterIndexes = map[string]index{
	"endpoint_id": {"deliveries_by_endpoint", "tenant, endpoint_id, status, replayed, id"},
	"event_type":  {"deliveries_by_type", "tenant, event_type, status, replayed, id"},
}

// IndexWideFilters builds the indexes that have become necessary. That may take long, and holds up no delivery.
// Until then, a wide filter is answered from the index of its tenant.
func (s *Store) IndexWideFilters(ctx context.Context) error {
	for column, index := range wideFilterIndexes {
		wide, err := queryAll(ctx, s.reader, scanValue[string],
			fmt.Sprintf(`SELECT tenant FROM streams GROUP BY tenant, %s HAVING count(*) > %d LIMIT 1`, column, maxMergedStreams))
		if err == nil && len(wide) > 0 {
			err = s.dialect.addIndex(ctx, index)
		}
		if err != nil {
			return fmt.Errorf("build %s: %w", index.name, err)
		}
	}
	return nil
}

// isWide reports whether the filter covers more streams than a search merges.
func (s *Store) isWide(ctx context.Context, f DeliveryFilter) (bool, error) {
	if f.EventID != "" || (f.EndpointID == "") == (f.EventType == "") {
		return false, nil
	}
	var args arguments
	// The order keeps planners on an index.
	query := fmt.Sprintf(`SELECT count(*) FROM (SELECT 1 FROM streams s WHERE %s ORDER BY endpoint_id, event_type LIMIT %d) AS some_streams`,
		f.scope(&args, "s"), maxMergedStreams+1)
	streams, err := queryOne(ctx, s.reader, scanValue[int64], query, args...)
	return streams > maxMergedStreams, err
}
