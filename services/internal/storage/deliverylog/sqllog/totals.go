package sqllog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// The totals of all endpoints are rows of "rollups" too, so they expire, and are backed up and rebuilt, with the others. A period has
// several, named *0, *1 and so on, so that projectors seldom wait for each other's row. The row named * has what an earlier release counted.
const (
	totalShards = 16
	isTotal     = `endpoint_id >= '*' AND endpoint_id < '+'`
)

// addTotals adds one row for each period, with the sum of its endpoints.
func (t totalsByRollup) addTotals() {
	shard, sums := deliverylog.AllEndpoints+strconv.Itoa(rand.N(totalShards)), totalsByRollup{}
	for key, activity := range t {
		if key.endpointID = shard; activity.Attempts() > 0 {
			sums[key] = deliverylog.Activity{Totals: sums[key].Plus(activity.Totals)}
		}
	}
	maps.Copy(t, sums)
}

func (l *Log) totals(ctx context.Context, span time.Duration, starts []string) ([]deliverylog.Rollup, error) {
	return sqldb.QueryAll(ctx, l.db.Reader, scanRollup, fmt.Sprintf(`SELECT '*', start_at, CAST(sum(delivered) AS bigint), CAST(sum(failed) AS bigint),
			CAST(sum(duration_ms) AS bigint), max(max_duration_ms), 0, 0, ''
		FROM rollups WHERE span_ms = %d AND start_at IN (%s) AND `+isTotal+` GROUP BY start_at`, span.Milliseconds(), strings.Join(starts, ", ")))
}

// backfillTotals adds up the periods that a release without totals wrote. Those end with the first period that has a shard.
func (l *Log) backfillTotals(ctx context.Context) error {
	if l.hasAllTotals.Load() {
		return nil
	}
	for _, span := range []int64{time.Minute.Milliseconds(), time.Hour.Milliseconds()} {
		for start, more := int64(-1), true; more; {
			var err error
			start, err = sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64],
				`SELECT start_at FROM rollups WHERE span_ms = $1 AND start_at > $2 ORDER BY start_at LIMIT 1`, span, start)
			if errors.Is(err, storage.ErrNotFound) {
				break
			} else if err == nil {
				more, err = l.backfillPeriod(ctx, span, start)
			}
			if err != nil {
				return fmt.Errorf("add up the earlier attempts of all endpoints: %w", err)
			}
		}
	}
	l.hasAllTotals.Store(true)
	return nil
}

// backfillPeriod stores what the period's shards lack, and reports whether it has none.
func (l *Log) backfillPeriod(ctx context.Context, span, start int64) (beforeShards bool, _ error) {
	names, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string],
		`SELECT endpoint_id FROM rollups WHERE span_ms = $1 AND start_at = $2 AND `+isTotal+` ORDER BY endpoint_id`, span, start)
	if err != nil || len(names) > 0 && names[0] == deliverylog.AllEndpoints {
		return len(names) == 1, err
	}
	// Project writes an endpoint's row and a shard in one transaction, so the difference is right even while it runs.
	lacking := func(column string) string {
		return fmt.Sprintf(`CAST(coalesce(sum(CASE WHEN %s THEN -%[2]s ELSE %[2]s END), 0) AS bigint)`, isTotal, column)
	}
	var delivered, failed, duration, maxDuration int64
	_, err = sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanFields(func(*struct{}) []any { return []any{&delivered, &failed, &duration, &maxDuration} }),
		`SELECT `+lacking("delivered")+`, `+lacking("failed")+`, `+lacking("duration_ms")+`, coalesce(max(max_duration_ms), 0)
		FROM rollups WHERE span_ms = $1 AND start_at = $2`, span, start)
	// An erasure leaves the shards with more than the endpoints.
	if err == nil && (delivered > 0 || failed > 0) {
		err = sqldb.Exec(ctx, l.db.Writer, `INSERT INTO rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms)
			VALUES ($1, $2, '*', $3, $4, $5, $6) ON CONFLICT DO NOTHING`, span, start, max(delivered, 0), max(failed, 0), max(duration, 0), maxDuration)
	}
	return len(names) == 0, err
}
