package chlog

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// A mutation rewrites columns of the parts that it touches, in the background. None is started while another is under way.

// purgeInterval lets one rewrite of a part serve all the removals of an hour.
const purgeInterval = time.Hour

// Optimize stores the totals behind the charts, and has the server take removed payloads and erased rows off the disk.
func (l *Log) Optimize(ctx context.Context) error {
	return errors.Join(l.foldTallies(ctx), l.purge(ctx))
}

// mutating returns an error if a mutation keeps failing.
func (l *Log) mutating(ctx context.Context) (bool, error) {
	failures, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text,
		`SELECT left(latest_fail_reason, 300) FROM system.mutations WHERE database = currentDatabase() AND NOT is_done ORDER BY 1 DESC LIMIT 1`, nil)
	if len(failures) > 0 && failures[0] != "" {
		err = fmt.Errorf("a mutation in ClickHouse keeps failing, see system.mutations: %s", failures[0])
	}
	return len(failures) > 0, err
}

func (l *Log) awaitMutations(ctx context.Context) error {
	for delay := 20 * time.Millisecond; ; delay = min(2*delay, 5*time.Second) {
		if busy, err := l.mutating(ctx); err != nil || !busy {
			return err
		}
		if !background.Sleep(ctx, delay) {
			return ctx.Err()
		}
	}
}

// purge leaves the time of its last mutation as its run's detail.
func (l *Log) purge(ctx context.Context) error {
	run, err := l.begin(ctx, purging)
	if err != nil {
		return err
	}
	lastMutation, _ := strconv.ParseInt(run.detail, 10, 64)
	if busy, err := l.mutating(ctx); err != nil || busy || run.began < lastMutation+purgeInterval.Milliseconds() {
		return err
	}
	statements, err := l.purgeStatements(ctx, run)
	for _, statement := range statements {
		if run.detail = strconv.FormatInt(run.began, 10); err == nil {
			err = l.db.Exec(ctx, statement, nil)
		}
	}
	if err != nil {
		return fmt.Errorf("purge removed payloads and erased rows: %w", err)
	}
	return l.finish(ctx, run)
}

func (l *Log) purgeStatements(ctx context.Context, r run) ([]string, error) {
	// The upper bound gives every replica the same events, whenever it gets to the mutation.
	removed := fmt.Sprintf(eventRows+"kind = 'event' AND slot = %d AND %s AND written <= toDateTime(%d)",
		removalSlot, r.writtenSinceLast(), r.began/1000)
	leftOver := "(" + eventsIn(removed) + " OR " + deliveriesOf(removed) + ") AND body != ''"
	var days []day
	found, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Bool, "SELECT true FROM ("+removed+") LIMIT 1", nil)
	if len(found) > 0 {
		days, err = l.daysWith(ctx, leftOver)
	}
	if err != nil {
		return nil, err
	}
	masked, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, `SELECT DISTINCT 'ALTER TABLE log APPLY DELETED MASK IN PARTITION ID ''' || partition_id || ''''
		FROM system.parts WHERE database = currentDatabase() AND table = 'log' AND active AND has_lightweight_delete`, nil)
	return append(masked, mapped(days, func(d day) string {
		return fmt.Sprintf("ALTER TABLE log UPDATE body = '' IN PARTITION %s WHERE %s", d, leftOver)
	})...), err
}

// manyOutdated is how many outdated state rows in a day slow searches down enough to be worth a mutation.
const manyOutdated = 1000

// Prune takes outdated state rows out of searches. A backlog leaves many: its pending and final states are written far apart, and large parts
// are never merged. Only two small columns are rewritten. Types and tenants need no pruning, because they expire with their day.
func (l *Log) Prune(ctx context.Context) error {
	unfinished := fmt.Sprintf("kind = 'delivery' AND status BETWEEN %d AND %d", delivery.Pending, delivery.Failed)
	days, err := l.daysWith(ctx, unfinished)
	for _, d := range days {
		if err == nil {
			err = l.pruneDay(ctx, d, fmt.Sprintf("%s = %s AND %s", partitionDay, d, unfinished))
		}
	}
	if err != nil {
		return fmt.Errorf("mark outdated states: %w", err)
	}
	return nil
}

func (l *Log) pruneDay(ctx context.Context, d day, unfinished string) error {
	// Both facts stay true whatever is logged later, so it does not matter when the mutation reads them.
	having := func(fact string) string {
		return fmt.Sprintf(`(SELECT id FROM log WHERE kind = 'delivery' AND (day, scope, bucket, id) IN (SELECT day, scope, bucket, id FROM log WHERE %s)
			GROUP BY id HAVING %s)`, unfinished, fact)
	}
	for change, outdated := range map[string]string{
		"status = 0": fmt.Sprintf("status = %d AND id IN %s", delivery.Pending, having("NOT "+isPending)),
		fmt.Sprintf("flags = bitOr(flags, %d)", hasReplay): fmt.Sprintf("bitAnd(flags, %d) = 0 AND id IN %s",
			hasReplay, having(fmt.Sprintf("bitAnd(groupBitOr(flags), %d) != 0", hasReplay))),
	} {
		count, err := clickhouse.QueryOne(ctx, l.db, (*clickhouse.Row).Int, "SELECT count() FROM log WHERE "+unfinished+" AND "+outdated, nil)
		if err == nil && count >= manyOutdated {
			if err = l.awaitMutations(ctx); err == nil {
				err = l.db.Exec(ctx, fmt.Sprintf("ALTER TABLE log UPDATE %s IN PARTITION %s WHERE %s AND %s", change, d, unfinished, outdated), nil)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
