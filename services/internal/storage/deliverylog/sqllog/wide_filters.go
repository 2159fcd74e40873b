package sqllog

import (
	"context"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A stream is one endpoint's deliveries of one type. Merging one into a search costs a
// probe of the index for every state and, on PostgreSQL, every day.
const (
	// maxMergedStreams is how many a filter may cover before it counts as wide.
	maxMergedStreams = 50
	// maxMergedWithoutIndex is how many are still merged while the index for a wide filter is being built.
	maxMergedWithoutIndex = 1000
)

// index is one on the deliveries.
type index struct{ name, columns string }

// wideFilterIndexes serve a filter on one column that covers more streams than a search merges. An index
// taxes every delivery, so each is built only once some tenant has such a filter.
var wideFilterIndexes = map[string]index{
	"endpoint_id": {"deliveries_by_endpoint", "tenant, endpoint_id, status, replayed, id"},
	"event_type":  {"deliveries_by_type", "tenant, event_type, status, replayed, id"},
}

// Optimize builds the indexes that have become necessary. That may take long, and holds up no delivery.
func (s *Log) Optimize(ctx context.Context) error {
	for column, index := range wideFilterIndexes {
		wide, err := sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string],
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

// searchPlan is how a search by endpoint or by type finds its rows.
type searchPlan int

const (
	mergeStreams searchPlan = iota
	useWideIndex
	// scanTenant reads past the tenant's other deliveries.
	scanTenant
)

// soleColumn is the endpoint or the type, if the filter names just one of them and no event. Only such a filter can be wide.
func soleColumn(f deliverylog.Filter) (column, value string) {
	switch {
	case f.EventID != "" || (f.EndpointID == "") == (f.EventType == ""):
		return "", ""
	case f.EndpointID != "":
		return "endpoint_id", f.EndpointID
	}
	return "event_type", f.EventType
}

func (s *Log) planSearch(ctx context.Context, f deliverylog.Filter) (searchPlan, error) {
	column, _ := soleColumn(f)
	if column == "" {
		return mergeStreams, nil
	}
	var args sqldb.Arguments
	// The order keeps planners on an index.
	query := fmt.Sprintf(`SELECT count(*) FROM (SELECT 1 FROM streams s WHERE %s ORDER BY endpoint_id, event_type LIMIT %d) AS some_streams`,
		streamCondition(f, &args), maxMergedWithoutIndex+1)
	streams, err := sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[int64], query, args...)
	if err != nil || streams <= maxMergedStreams {
		return mergeStreams, err
	}
	switch indexed, err := s.dialect.hasIndex(ctx, s.db.Reader, wideFilterIndexes[column].name); {
	case err != nil || indexed:
		return useWideIndex, err
	case streams <= maxMergedWithoutIndex:
		return mergeStreams, nil
	}
	return scanTenant, nil
}

// wideCondition picks a wide filter's deliveries, named d, in a way that leaves planners only the plan's index.
func wideCondition(f deliverylog.Filter, args *sqldb.Arguments, plan searchPlan) string {
	column, value := soleColumn(f)
	if plan == scanTenant {
		return fmt.Sprintf("d.%s || '' = %s", column, args.Bind(value))
	}
	// PostgreSQL takes a range with unknown bounds to be narrow. Without it, statistics
	// that show one value in most rows would have it read the tenant's index.
	return fmt.Sprintf("d.%[1]s = %[2]s AND d.%[1]s BETWEEN (SELECT %[2]s) AND (SELECT %[2]s)", column, args.Bind(value))
}
