package sqllog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// rollupRetention is how long the rows of each span are kept.
var rollupRetention = map[time.Duration]time.Duration{time.Minute: 2 * time.Hour, time.Hour: 32 * day}

type rollupKey struct {
	span, start int64
	endpointID  string
}

type totalsByRollup map[rollupKey]deliverylog.Activity

func (t totalsByRollup) add(endpointID string, at time.Time, one deliverylog.Activity) {
	for _, span := range []time.Duration{time.Minute, time.Hour} {
		key := rollupKey{span.Milliseconds(), at.Truncate(span).UnixMilli(), endpointID}
		t[key] = t[key].Merge(one)
	}
}

func (t totalsByRollup) addAttempt(row stateRow) {
	if row.GetTest() {
		return
	}
	at, duration := row.GetAttempt().GetStartedAt().AsTime(), time.Duration(row.GetAttempt().GetDurationMs())*time.Millisecond
	one := deliverylog.Activity{Totals: deliverylog.Totals{Duration: duration, MaxDuration: duration}}
	if row.GetStatus() == delivery.Delivered {
		one.Delivered, one.DeliveredAt = 1, at
	} else {
		one.Failed, one.FailedAt = 1, at
	}
	t.add(row.GetEndpointId(), at, one)
}

func (t totalsByRollup) addFilterError(state *hookferryv1.DeliveryState) {
	at, _ := ids.Delivery.Time(state.GetId())
	t.add(state.GetEndpointId(), at, deliverylog.Activity{Latest: deliverylog.Latest{FilterErrorID: state.GetId()}})
}

func (t totalsByRollup) insertion() sqldb.Insertion {
	// Sorted, so that concurrent writers lock rows in the same order.
	keys := slices.SortedFunc(maps.Keys(t), func(a, b rollupKey) int {
		return cmp.Or(cmp.Compare(a.span, b.span), cmp.Compare(a.start, b.start), cmp.Compare(a.endpointID, b.endpointID))
	})
	return sqldb.Insertion{Table: "rollups", Columns: []sqldb.Column{
		sqldb.ColumnOf("span_ms", keys, func(k rollupKey) int64 { return k.span }),
		sqldb.ColumnOf("start_at", keys, func(k rollupKey) int64 { return k.start }),
		sqldb.ColumnOf("endpoint_id", keys, func(k rollupKey) string { return k.endpointID }),
		sqldb.ColumnOf("delivered", keys, func(k rollupKey) int64 { return t[k].Delivered }),
		sqldb.ColumnOf("failed", keys, func(k rollupKey) int64 { return t[k].Failed }),
		sqldb.ColumnOf("duration_ms", keys, func(k rollupKey) int64 { return t[k].Duration.Milliseconds() }),
		sqldb.ColumnOf("max_duration_ms", keys, func(k rollupKey) int64 { return t[k].MaxDuration.Milliseconds() }),
		sqldb.ColumnOf("delivered_at", keys, func(k rollupKey) int64 { return storage.ToMillis(t[k].DeliveredAt) }),
		sqldb.ColumnOf("failed_at", keys, func(k rollupKey) int64 { return storage.ToMillis(t[k].FailedAt) }),
		sqldb.ColumnOf("filter_error_id", keys, func(k rollupKey) string { return t[k].FilterErrorID }),
	}, OnConflict: `(span_ms, start_at, endpoint_id) DO UPDATE SET
		delivered = rollups.delivered + excluded.delivered, failed = rollups.failed + excluded.failed,
		duration_ms = rollups.duration_ms + excluded.duration_ms,
		` + keepGreater("max_duration_ms", "delivered_at", "failed_at", "filter_error_id")}
}

func keepGreater(columns ...string) string {
	assignments := make([]string, len(columns))
	for i, column := range columns {
		assignments[i] = fmt.Sprintf("%[1]s = CASE WHEN excluded.%[1]s > rollups.%[1]s THEN excluded.%[1]s ELSE rollups.%[1]s END", column)
	}
	return strings.Join(assignments, ", ")
}

func (l *Log) Rollups(ctx context.Context, endpointIDs []string, span time.Duration, since, until time.Time) ([]deliverylog.Rollup, error) {
	// Listing each start time gives point lookups. A range would read every endpoint's rows.
	var starts []string
	for start := since.Truncate(span); !start.After(until); start = start.Add(span) {
		starts = append(starts, strconv.FormatInt(start.UnixMilli(), 10))
	}
	if len(endpointIDs) == 0 || len(starts) == 0 {
		return nil, nil
	}
	if endpointIDs[0] == deliverylog.AllEndpoints {
		return l.totals(ctx, span, starts)
	}
	var args sqldb.Arguments
	// Rows from before the columns for the latest times have only the start of their period.
	query := fmt.Sprintf(`SELECT endpoint_id, start_at, delivered, failed, duration_ms, max_duration_ms,
			CASE WHEN delivered > 0 AND delivered_at = 0 THEN start_at ELSE delivered_at END,
			CASE WHEN failed > 0 AND failed_at = 0 THEN start_at ELSE failed_at END, filter_error_id
		FROM rollups WHERE span_ms = %d AND start_at IN (%s) AND endpoint_id IN (%s)`, span.Milliseconds(), strings.Join(starts, ", "), args.BindAll(endpointIDs))
	return sqldb.QueryAll(ctx, l.db.Reader, scanRollup, query, args...)
}

func scanRollup(rows *sql.Rows) (r deliverylog.Rollup, err error) {
	err = rows.Scan(&r.EndpointID, sqldb.Millis(&r.Start), &r.Delivered, &r.Failed, &r.Duration, &r.MaxDuration,
		sqldb.Millis(&r.DeliveredAt), sqldb.Millis(&r.FailedAt), &r.FilterErrorID)
	r.Duration, r.MaxDuration = r.Duration*time.Millisecond, r.MaxDuration*time.Millisecond
	return r, err
}

func (l *Log) EndpointsWithExpressionErrors(ctx context.Context, since time.Time, limit int) ([]string, error) {
	// An index on filter_error_id would keep PostgreSQL from updating the rows in place.
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string],
		`SELECT DISTINCT endpoint_id FROM rollups WHERE span_ms = $1 AND start_at >= $2 AND filter_error_id <> '' LIMIT $3`,
		time.Hour.Milliseconds(), since.Truncate(time.Hour).UnixMilli(), limit)
}

func (l *Log) expireRollups(ctx context.Context, now time.Time) error {
	statement := fmt.Sprintf(`DELETE FROM rollups WHERE (span_ms, start_at, endpoint_id) IN (
		SELECT span_ms, start_at, endpoint_id FROM rollups WHERE span_ms = $1 AND start_at < $2 LIMIT %d%s)`, sqldb.ChunkRows, l.db.SkipLocked("rollups"))
	for span, kept := range rollupRetention {
		if err := l.db.ChangeInChunks(ctx, statement, span.Milliseconds(), now.Add(-kept).UnixMilli()); err != nil {
			return fmt.Errorf("remove old rollups: %w", err)
		}
	}
	return nil
}
