package chlog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// rollupRetention is how long hours are kept. Minutes are kept while the log has their tallies, which may yet change them.
const rollupRetention = 32 * oneDay

// Every column of a rollup only grows as more attempts are seen, so of two counts of one period the greater holds.
func greatest(rollups string) string {
	return `SELECT endpoint, start, max(r.delivered) AS delivered, max(r.failed) AS failed, max(r.duration) AS duration,
		max(r.max_duration) AS max_duration, max(r.delivered_at) AS delivered_at, max(r.failed_at) AS failed_at,
		max(r.filter_error_id) AS filter_error_id FROM (` + rollups + `) AS r GROUP BY endpoint, start`
}

// byHour sums up the result of greatest into rows of the table "rollups".
func byHour(minutes string) string {
	return `SELECT toInt64(3600) AS span, endpoint, intDiv(m.start, 3600000) * 3600000 AS start, sum(m.delivered) AS delivered,
		sum(m.failed) AS failed, sum(m.duration) AS duration, max(m.max_duration) AS max_duration, max(m.delivered_at) AS delivered_at,
		max(m.failed_at) AS failed_at, max(m.filter_error_id) AS filter_error_id, toUInt64(sum(m.delivered + m.failed)) AS version
		FROM (` + minutes + `) AS m GROUP BY endpoint, intDiv(m.start, 3600000)`
}

// Rollups reads the totals that Optimize has stored, and counts the minutes that have had new tallies since.
func (l *Log) Rollups(ctx context.Context, endpointIDs []string, span time.Duration, since, until time.Time) (all []deliverylog.Rollup, _ error) {
	from, to := since.Truncate(span), until.Truncate(span).Add(span)
	if slices.Equal(endpointIDs, []string{deliverylog.AllEndpoints}) {
		return l.totals(ctx, span, from, to)
	}
	for chunk := range clickhouse.TextChunks(endpointIDs) {
		var args clickhouse.Arguments
		endpoints := args.Strings(chunk)
		stored := func(span time.Duration) string {
			return fmt.Sprintf(`SELECT * FROM rollups WHERE span = %d AND endpoint IN %s AND start >= %d AND start < %d UNION ALL `,
				span/time.Second, endpoints, from.UnixMilli(), to.UnixMilli())
		}
		query := greatest(stored(time.Minute) + tallied(fmt.Sprintf(`day BETWEEN %s AND %s AND scope IN %s AND bucket >= %s AND bucket < %s AND %s`,
			dayOf(from), dayOf(to), endpoints, args.String(minuteBucket(from)), args.String(minuteBucket(to)), writtenSinceLast(folding))))
		if span == time.Hour {
			query = greatest(stored(time.Hour) + byHour(query))
		}
		found, err := clickhouse.QueryAll(ctx, l.db, scanRollup, query, args)
		if err != nil {
			return nil, fmt.Errorf("read rollups: %w", err)
		}
		all = append(all, found...)
	}
	return all, nil
}

func scanRollup(row *clickhouse.Row) (r deliverylog.Rollup) {
	r.EndpointID, r.Start, r.Delivered, r.Failed = row.Text(), time.UnixMilli(row.Int()).UTC(), row.Int(), row.Int()
	r.Duration, r.MaxDuration = time.Duration(row.Int())*time.Millisecond, time.Duration(row.Int())*time.Millisecond
	r.DeliveredAt, r.FailedAt, r.FilterErrorID = storage.FromMillis(row.Int()), storage.FromMillis(row.Int()), row.Text()
	return r
}

// ImportRollups stores hours that another engine counted, for the charts to reach back beyond the attempts. Where this log counts more, that holds.
func (l *Log) ImportRollups(ctx context.Context, hours []deliverylog.Rollup) error {
	var batch clickhouse.Batch
	for _, r := range hours {
		batch.UInt64(uint64(time.Hour / time.Second))
		batch.Text(r.EndpointID)
		for _, value := range []int64{
			r.Start.UnixMilli(), r.Delivered, r.Failed, r.Duration.Milliseconds(), r.MaxDuration.Milliseconds(),
			storage.ToMillis(r.DeliveredAt), storage.ToMillis(r.FailedAt),
		} {
			batch.UInt64(uint64(value))
		}
		batch.Text(r.FilterErrorID)
		batch.UInt64(uint64(r.Attempts()))
	}
	return l.db.Insert(ctx, rollupsTable.Name, batch)
}

// foldTallies stores the totals of the minutes that have new tallies.
func (l *Log) foldTallies(ctx context.Context) error {
	run, err := l.begin(ctx, folding)
	if err != nil {
		return err
	}
	if err := l.db.Exec(ctx, "INSERT INTO rollups "+tallied(run.writtenSinceLast()), nil); err != nil {
		return fmt.Errorf("sum up attempts: %w", err)
	}
	if err := l.foldTotals(ctx, run); err != nil {
		return err
	}
	return l.finish(ctx, run)
}

// expireRollups turns the minutes of the days that the log has dropped into hours, and drops old hours.
func (l *Log) expireRollups(ctx context.Context, now time.Time, firstLogged day) error {
	firstHourly := dayOf(now.Add(-rollupRetention))
	firstByMinute := max(firstHourly, min(firstLogged, dayOf(now.Add(-2*time.Hour))))
	type partition struct{ span, day int64 }
	old, err := clickhouse.QueryAll(ctx, l.db, func(row *clickhouse.Row) partition { return partition{row.Int(), row.Int()} },
		fmt.Sprintf(`SELECT DISTINCT span, intDiv(start, 86400000) FROM rollups WHERE span = 60 AND start < %d OR span = 3600 AND start < %d`,
			firstByMinute.start().UnixMilli(), firstHourly.start().UnixMilli()), nil)
	for _, p := range old {
		if err == nil && p.day >= int64(firstHourly) {
			minutes := fmt.Sprintf(`SELECT * FROM rollups WHERE span = 60 AND intDiv(start, 86400000) = %d`, p.day)
			err = l.db.Exec(ctx, "INSERT INTO rollups "+byHour(greatest(minutes)), nil)
		}
		if err == nil {
			err = l.db.Exec(ctx, fmt.Sprintf(`ALTER TABLE rollups DROP PARTITION (%d, %d)`, p.span, p.day), nil)
		}
	}
	if err != nil {
		return fmt.Errorf("remove old rollups: %w", err)
	}
	return nil
}
