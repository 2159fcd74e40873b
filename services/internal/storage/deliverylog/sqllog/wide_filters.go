package sqllog

import (
	"context"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Each stream that a search merges costs an index lookup for every state and, on PostgreSQL, for every daily partition.
const (
	// maxMergedStreams is how many streams a filter may cover before it counts as wide.
	maxMergedStreams = 50
	// maxMergedWithoutIndex is how many are still merged while the index for a wide filter is being built.
	maxMergedWithoutIndex = 1000
)

// index describes an index on the deliveries table.
type index struct{ name, columns string }

// wideFilterIndexes has, by column, the index for filters that cover too many streams to merge. An index slows every insert, so each is
// built only once some tenant needs it.
var wideFilterIndexes = map[string]index{
	"endpoint_id": {"deliveries_by_endpoint", "tenant, endpoint_id, status, replayed, id"},
	"event_type":  {"deliveries_by_type", "tenant, event_type, status, replayed, id"},
}

// Optimize builds the wideFilterIndexes that some tenant needs, and the totals that an earlier release did not keep. Sending goes on meanwhile.
func (l *Log) Optimize(ctx context.Context) error {
	for column, index := range wideFilterIndexes {
		wide, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string],
			fmt.Sprintf(`SELECT tenant FROM streams GROUP BY tenant, %s HAVING count(*) > %d LIMIT 1`, column, maxMergedStreams))
		if err == nil && len(wide) > 0 {
			err = l.dialect.addIndex(ctx, index)
		}
		if err != nil {
			return fmt.Errorf("build %s: %w", index.name, err)
		}
	}
	return l.backfillTotals(ctx)
}

// searchPlan is how a search by endpoint or by type finds its rows.
type searchPlan int

const (
	mergeStreams searchPlan = iota
	useWideIndex
	// scanTenant reads all of the tenant's deliveries and discards those that do not match.
	scanTenant
)

// singleFilterColumn returns the endpoint or the event type, if the filter sets just one of them and no event id. Only such a filter can
// be wide.
func singleFilterColumn(f deliverylog.Filter) (column, value string) {
	switch {
	case f.EventID != "" || (f.EndpointID == "") == (f.EventType == ""):
		return "", ""
	case f.EndpointID != "":
		return "endpoint_id", f.EndpointID
	}
	return "event_type", f.EventType
}

func (l *Log) planSearch(ctx context.Context, f deliverylog.Filter) (searchPlan, error) {
	column, _ := singleFilterColumn(f)
	if column == "" {
		return mergeStreams, nil
	}
	var args sqldb.Arguments
	// The ORDER BY makes the planner use an index.
	query := fmt.Sprintf(`SELECT count(*) FROM (SELECT 1 FROM streams s WHERE %s ORDER BY endpoint_id, event_type LIMIT %d) AS some_streams`,
		streamCondition(f, &args), maxMergedWithoutIndex+1)
	streams, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64], query, args...)
	if err != nil || streams <= maxMergedStreams {
		return mergeStreams, err
	}
	switch indexed, err := l.dialect.hasIndex(ctx, l.db.Reader, wideFilterIndexes[column].name); {
	case err != nil || indexed:
		return useWideIndex, err
	case streams <= maxMergedWithoutIndex:
		return mergeStreams, nil
	}
	return scanTenant, nil
}

// wideCondition selects a wide filter's deliveries, named d. It is worded so that the planner can use only the index that plan intends.
func wideCondition(f deliverylog.Filter, args *sqldb.Arguments, plan searchPlan) string {
	column, value := singleFilterColumn(f)
	if plan == scanTenant {
		return fmt.Sprintf("d.%s || '' = %s", column, args.Bind(value))
	}
	// The BETWEEN is redundant, but PostgreSQL assumes that a range with unknown bounds is selective. Without it, the planner would use the
	// tenant's index whenever statistics show one value in most rows.
	return fmt.Sprintf("d.%[1]s = %[2]s AND d.%[1]s BETWEEN (SELECT %[2]s) AND (SELECT %[2]s)", column, args.Bind(value))
}
