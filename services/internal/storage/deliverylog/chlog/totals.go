package chlog

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// foldTotals adds up, as the endpoint deliverylog.AllEndpoints, the minutes whose tallies the run has just folded. It stores their hours
// too, so that a month's chart need not read 43,200 minutes.
func (l *Log) foldTotals(ctx context.Context, r run) error {
	folded := `SELECT DISTINCT toInt64(bucket) * 1000 AS minute FROM log WHERE kind = 'tally' AND ` + r.writtenSinceLast()
	ofEndpoints := greatest(`SELECT * FROM rollups WHERE span = 60 AND endpoint != '*' AND start IN (` + folded + `)`)
	ofHours := greatest(`SELECT * FROM rollups WHERE span = 60 AND endpoint = '*' AND start IN (
		SELECT arrayJoin(range(intDiv(minute, 3600000) * 3600000, (intDiv(minute, 3600000) + 1) * 3600000, 60000)) FROM (` + folded + `))`)
	for _, rows := range []string{
		`SELECT 60, '*', m.start, sum(m.delivered), sum(m.failed), sum(m.duration), max(m.max_duration), 0, 0, '', toUInt64(sum(m.delivered + m.failed))
			FROM (` + ofEndpoints + `) AS m GROUP BY m.start HAVING sum(m.delivered + m.failed) > 0`,
		byHour(ofHours),
	} {
		if err := l.db.Exec(ctx, "INSERT INTO rollups "+rows, nil); err != nil {
			return fmt.Errorf("sum up the attempts of all endpoints: %w", err)
		}
	}
	return nil
}

func (l *Log) totals(ctx context.Context, span time.Duration, from, to time.Time) ([]deliverylog.Rollup, error) {
	return clickhouse.QueryAll(ctx, l.db, scanRollup, greatest(fmt.Sprintf(
		`SELECT * FROM rollups WHERE span = %d AND endpoint = '*' AND start >= %d AND start < %d`, span/time.Second, from.UnixMilli(), to.UnixMilli())), nil)
}

func (l *Log) EndpointsWithExpressionErrors(ctx context.Context, since time.Time, limit int) ([]string, error) {
	return clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, fmt.Sprintf(
		`SELECT DISTINCT endpoint FROM rollups WHERE start >= %d AND notEmpty(filter_error_id) LIMIT %d`, since.Truncate(time.Hour).UnixMilli(), limit), nil)
}
