package chlog

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// foldTotals adds up, as the endpoint deliverylog.AllEndpoints, the minutes whose tallies the run has just folded. Such rows then become
// hours and expire like any endpoint's.
func (l *Log) foldTotals(ctx context.Context, r run) error {
	minutes := greatest(`SELECT * FROM rollups WHERE span = 60 AND endpoint != '*' AND start IN (
		SELECT DISTINCT toInt64(bucket) * 1000 FROM log WHERE kind = 'tally' AND ` + r.writtenSinceLast() + `)`)
	err := l.db.Exec(ctx, `INSERT INTO rollups SELECT 60, '*', m.start, sum(m.delivered), sum(m.failed), sum(m.duration), max(m.max_duration),
		0, 0, '', toUInt64(sum(m.delivered + m.failed)) FROM (`+minutes+`) AS m GROUP BY m.start HAVING sum(m.delivered + m.failed) > 0`, nil)
	if err != nil {
		return fmt.Errorf("sum up the attempts of all endpoints: %w", err)
	}
	return nil
}

func (l *Log) EndpointsWithExpressionErrors(ctx context.Context, since time.Time, limit int) ([]string, error) {
	return clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, fmt.Sprintf(
		`SELECT DISTINCT endpoint FROM rollups WHERE start >= %d AND notEmpty(filter_error_id) LIMIT %d`, since.Truncate(time.Hour).UnixMilli(), limit), nil)
}
