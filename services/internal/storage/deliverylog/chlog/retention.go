package chlog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// Expire drops whole days. It first copies the rows that are still needed to the oldest day that stays, where they are looked at again a day later.
func (l *Log) Expire(ctx context.Context, now time.Time, keep time.Duration) (time.Time, error) {
	first, firstOpen := dayOf(now.Add(-keep)), dayOf(now.Add(-keep+closeAhead))
	err := l.closeDaysBefore(ctx, firstOpen)
	if err == nil {
		err = l.dropDays(ctx, expiry{first, firstOpen})
	}
	if err != nil {
		err = fmt.Errorf("remove old days of the log: %w", err)
	}
	return first.start(), errors.Join(err, l.expireRollups(ctx, now, first))
}

// daysWith lists, oldest first, the partitions that have a row which meets a condition.
func (l *Log) daysWith(ctx context.Context, where string) ([]day, error) {
	scan := func(row *clickhouse.Row) day { return day(row.Int()) }
	return clickhouse.QueryAll(ctx, l.db, scan, "SELECT DISTINCT toInt64("+partitionDay+") FROM log WHERE "+where+" ORDER BY 1", nil)
}

func (l *Log) dropDays(ctx context.Context, e expiry) error {
	expired, err := l.daysWith(ctx, e.isExpired())
	if err != nil || len(expired) == 0 {
		return err
	}
	if err := l.foldTallies(ctx); err != nil {
		return err
	}
	// Each step keeps what the rows of the step before need.
	for _, needed := range []string{e.pending(), e.relatedDeliveries(), e.eventsAndIndexes()} {
		statement := fmt.Sprintf(`INSERT INTO log SELECT * REPLACE (toDate(%s) AS kept_for, now() AS written) FROM (SELECT * FROM log WHERE %s AND (%s))`,
			e.firstOpen, e.isExpired(), needed)
		if err := l.db.Exec(ctx, statement, nil); err != nil {
			return err
		}
	}
	for _, d := range expired {
		if err := l.db.Exec(ctx, "ALTER TABLE log DROP PARTITION "+d.String(), nil); err != nil {
			return err
		}
	}
	return nil
}

// expiry writes the conditions on which a row of an expired day is kept.
type expiry struct{ first, firstOpen day }

func (e expiry) isExpired() string { return partitionDay + " < " + e.first.String() }

func (e expiry) pending() string {
	return fmt.Sprintf(`kind = 'delivery' AND (scope, bucket, id) IN (
		SELECT scope, bucket, id FROM log WHERE kind = 'delivery' AND (scope, bucket, id) IN (
			SELECT scope, bucket, id FROM log WHERE %s AND kind = 'delivery' AND status = %d)
		GROUP BY scope, bucket, id HAVING %s)`, e.isExpired(), delivery.Pending, isPending)
}

// staying selects the columns from the old events and deliveries that have a row in a day that stays, and from the replays of old events.
func (e expiry) staying(columns string) string {
	firstRef := ids.Ref.Floor(e.first.start())
	return fmt.Sprintf(`(SELECT %s FROM (
		SELECT scope AS tenant, bucket AS stamp, id AS own_id, if(kind = 'event', id, ref) AS event_ref, endpoint, type FROM log
			WHERE %[5]s >= %[2]s AND day < %[2]s AND kind IN ('event', 'delivery')
		UNION ALL SELECT scope, %[3]s, id, bucket, endpoint, type FROM log WHERE %[5]s >= %[2]s AND kind = 'link' AND bucket < '%[4]s'))`,
		columns, e.first, stampOfLinked, firstRef, partitionDay)
}

// relatedDeliveries keeps a delivery's rows together. It also keeps the proof that an event arrived, while a replay of it stays.
func (e expiry) relatedDeliveries() string {
	return fmt.Sprintf(`kind = 'delivery' AND (id IN %s OR id IN (
		SELECT id FROM log WHERE %s AND kind = 'delivery' AND status = %d AND (ref, endpoint) IN %s))`,
		e.staying("own_id"), e.isExpired(), delivery.Delivered, e.staying("event_ref, endpoint"))
}

func (e expiry) eventsAndIndexes() string {
	return fmt.Sprintf(`kind IN ('event', 'event_id', 'search_key') AND id IN %s OR kind = 'link' AND id IN %s
		OR kind = 'owner' AND (bucket, scope) IN %s OR kind = 'type' AND (scope, bucket) IN %s OR kind = 'endpoint' AND scope IN %s`,
		e.staying("event_ref"), e.staying("own_id"), e.staying("tenant, arrayJoin([stamp, "+stampOfEvent+"])"),
		e.staying("tenant, type"), e.staying("endpoint"))
}
