package chlog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// RemovePayloads marks the events, which hides their payloads and bodies at once. Optimize takes the bytes off the disk.
func (l *Log) RemovePayloads(ctx context.Context, tenant string, eventRefs []string) error {
	p := newProjection()
	defer p.release()
	for _, ref := range eventRefs {
		p.addRemoval(tenant, ref, p.days.of(ref))
	}
	return l.insert(ctx, p)
}

// stampsPerExpiry bounds the events of one statement, whose refs the server holds in memory.
const stampsPerExpiry = 200_000

// payloadProgress is what ExpirePayloads was last called with.
type payloadProgress struct {
	Now time.Time
	// Retention is a hash. Another retention makes all events be looked at again.
	Retention uint64
}

// ExpirePayloads looks at the events that have come due since its last run, and at the older ones that have had news since.
func (l *Log) ExpirePayloads(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) error {
	run, err := l.begin(ctx, expiringPayloads)
	if err != nil {
		return err
	}
	var last payloadProgress
	current := payloadProgress{now, hashOf(fmt.Sprint(keep))}
	resumed := json.Unmarshal([]byte(run.detail), &last) == nil && last.Retention == current.Retention
	for kept, ofTypes := range typesByRetention(keep) {
		due := span{before: ids.Delivery.Floor(now.Add(-kept))}
		isDue := func(args *clickhouse.Arguments) string {
			return "kind = 'event' AND slot = 0 AND id < " + args.String(ids.Ref.Floor(now.Add(-kept))) + " AND " + ofTypes(args)
		}
		if resumed {
			due.from = ids.Delivery.Floor(last.Now.Add(-kept))
			err = l.expireWithNews(ctx, run, due, isDue)
		}
		for err == nil && !due.empty() {
			due, err = l.expireFirst(ctx, due, isDue)
		}
		if err != nil {
			return fmt.Errorf("remove old payloads: %w", err)
		}
	}
	detail, err := json.Marshal(current)
	if run.detail = string(detail); err != nil {
		return err
	}
	return l.finish(ctx, run)
}

// typesByRetention has a condition on the type for each time that payloads are kept for.
func typesByRetention(keep deliverylog.PayloadRetention) map[time.Duration]condition {
	rules := map[time.Duration]condition{}
	for _, kept := range append(slices.Collect(maps.Values(keep.ByType)), keep.Default) {
		// The default's condition lists the exceptions.
		isDefault := kept == keep.Default
		rules[kept] = func(args *clickhouse.Arguments) string {
			types := slices.DeleteFunc(slices.Collect(maps.Keys(keep.ByType)), func(name string) bool { return (keep.ByType[name] == kept) == isDefault })
			isListed := "false"
			for chunk := range clickhouse.TextChunks(types) {
				isListed += " OR type IN " + args.Strings(chunk)
			}
			if isDefault {
				return "NOT (" + isListed + ")"
			}
			return "(" + isListed + ")"
		}
	}
	delete(rules, 0)
	return rules
}

// expireFirst covers the first part of a span, and returns the rest.
func (l *Log) expireFirst(ctx context.Context, due span, isDue condition) (span, error) {
	window, err := l.first(ctx, due, stampsPerExpiry, anyRows)
	if err != nil {
		return due, err
	}
	var args clickhouse.Arguments
	inWindow := byOwners{}.where(&args, window) + " AND " + window.hasStamp(&args, "bucket")
	unmarked := fmt.Sprintf("%s AND %[2]s AND id NOT IN (SELECT id FROM log WHERE kind = 'event' AND slot = %d AND %[2]s)", isDue(&args), inWindow, removalSlot)
	return due.without(window), l.markUnlessPending(ctx, unmarked, args)
}

// expireWithNews marks an event even if it is marked already, so that the next purge takes what has been written since.
func (l *Log) expireWithNews(ctx context.Context, r run, due span, isDue condition) error {
	var args clickhouse.Arguments
	news := fmt.Sprintf(`(scope, bucket, id) IN (SELECT scope, %s, if(kind = 'event', id, ref) AS event_ref FROM log
		WHERE kind IN ('event', 'delivery') AND slot != %d AND %s AND event_ref < %s)`,
		stampOfEvent, removalSlot, r.writtenSinceLast(), args.String(deliveryStamp(due.from)+storage.AfterAllIDs))
	return l.markUnlessPending(ctx, isDue(&args)+" AND "+news, args)
}

// markUnlessPending marks the events whose rows meet a condition as removed, unless they have a pending delivery.
func (l *Log) markUnlessPending(ctx context.Context, where string, args clickhouse.Arguments) error {
	// Most calls find nothing, which this learns more cheaply.
	found, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Bool, "SELECT true FROM log WHERE "+where+" LIMIT 1", args)
	if len(found) == 0 {
		return err
	}
	firstOpen, err := l.firstOpenDay(ctx)
	if err != nil {
		return err
	}
	return l.db.Exec(ctx, fmt.Sprintf(`INSERT INTO log (day, kept_for, kind, scope, bucket, id, slot)
		SELECT day, greatest(kept_for, toDate(%s)), kind, scope, bucket, id, %d FROM log
		WHERE %s AND id NOT IN (SELECT ref FROM log WHERE %s GROUP BY ref, id HAVING %s)`,
		firstOpen, removalSlot, where, deliveriesOf(eventRows+where), isPending), args)
}
