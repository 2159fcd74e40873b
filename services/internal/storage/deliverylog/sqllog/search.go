package sqllog

import (
	"context"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	oldestFirst = "ASC"
	newestFirst = "DESC"
)

func (l *Log) List(ctx context.Context, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	return l.list(ctx, page, func(before string, limit int) ([]string, error) {
		return l.matchingIDs(ctx, filter, "", before, newestFirst, limit)
	})
}

// list fills a page from ids that come newest first.
func (l *Log) list(ctx context.Context, page storage.Page, source idSource) (storage.List[*deliverylog.Delivery], error) {
	var fetched []*deliverylog.Delivery
	// Deliveries whose payload has not arrived drop out, so it may take more than one round.
	for before := page.UpperBound(); len(fetched) < page.FetchLimit(); {
		matches, err := source(before, page.FetchLimit())
		if err != nil {
			return storage.List[*deliverylog.Delivery]{}, fmt.Errorf("search deliveries: %w", err)
		}
		complete, err := l.GetMany(ctx, matches)
		if err != nil {
			return storage.List[*deliverylog.Delivery]{}, fmt.Errorf("read deliveries: %w", err)
		}
		fetched = append(fetched, complete...)
		if len(matches) < page.FetchLimit() {
			break
		}
		before = matches[len(matches)-1]
	}
	return storage.CutPage(fetched, page, func(d *deliverylog.Delivery) string { return d.State.GetId() }), nil
}

func (l *Log) IDs(ctx context.Context, filter deliverylog.Filter, scan deliverylog.Scan) ([]string, error) {
	order := oldestFirst
	if scan.NewestFirst {
		order = newestFirst
	}
	return l.matchingIDs(ctx, filter, scan.After, storage.AfterAllIDs, order, scan.Limit)
}

func (l *Log) Count(ctx context.Context, filter deliverylog.Filter, atMost int64) (int64, error) {
	ctx = storage.ForSearch(ctx)
	plan, err := l.planSearch(ctx, filter)
	if err != nil {
		return 0, err
	}
	if filter.Missed {
		return l.countMissed(ctx, filter, plan, atMost)
	}
	var args sqldb.Arguments
	query := fmt.Sprintf(`SELECT count(*) FROM (SELECT 1 %s LIMIT %d) AS counted`,
		l.fromRanges(rangesOf(filter, &args, "", storage.AfterAllIDs, plan), "1"), atMost)
	return sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64], query, args...)
}

// CountFromOldest takes two passes, because the newest matches are the cheapest to count.
func (l *Log) CountFromOldest(ctx context.Context, filter deliverylog.Filter, atMost int64) (c deliverylog.Counted, err error) {
	if c.Oldest, err = deliverylog.OldestTime(ctx, l, filter); !c.Oldest.IsZero() {
		c.Count, err = l.Count(ctx, filter, atMost)
	}
	return c, err
}

// fromRanges returns the FROM and WHERE clauses that give some columns of all deliveries in the ranges, in no order.
func (l *Log) fromRanges(ranges indexRanges, columns string) string {
	return fmt.Sprintf("FROM %s CROSS JOIN %s WHERE %s", ranges.from, l.dialect.lookUp("deliveries", "d", columns, ranges.inside), ranges.where)
}

// matchingIDs returns up to limit matching ids between after and before, in the given order.
func (l *Log) matchingIDs(ctx context.Context, filter deliverylog.Filter, after, before, order string, limit int) ([]string, error) {
	ctx = storage.ForSearch(ctx)
	switch {
	case !filter.Missed:
		return l.indexedIDs(ctx, filter, after, before, order, limit)
	case order == oldestFirst:
		return l.firstMissed(ctx, func(after string, limit int) ([]string, error) {
			return l.indexedIDs(ctx, filter, after, before, order, limit)
		}, after, limit)
	}
	return l.firstMissed(ctx, func(before string, limit int) ([]string, error) {
		return l.indexedIDs(ctx, filter, after, before, order, limit)
	}, before, limit)
}

// indexedIDs reads the first few rows of each index range that the filter covers and merges them, so it never scans other ranges.
func (l *Log) indexedIDs(ctx context.Context, filter deliverylog.Filter, after, before, order string, limit int) ([]string, error) {
	plan, err := l.planSearch(ctx, filter)
	if err != nil {
		return nil, err
	}
	var args sqldb.Arguments
	query := l.mergeQuery(filter, &args, after, before, plan, order, limit) + fmt.Sprintf(" LIMIT %d", limit)
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
}

// mergeQuery selects, in order, up to limit ids from each range.
func (l *Log) mergeQuery(filter deliverylog.Filter, args *sqldb.Arguments, after, before string, plan searchPlan, order string, limit int) string {
	ranges := rangesOf(filter, args, after, before, plan)
	key := "d.id"
	if filter.EventID != "" {
		// An event has few deliveries. Without statistics, PostgreSQL would read the whole primary key to avoid sorting them.
		key += " || ''"
	}
	// The subquery hides the limit from PostgreSQL's planner, which then reads in index order. Otherwise it reads and sorts a whole range if
	// the average range is short.
	first := fmt.Sprintf("SELECT d.id FROM deliveries d WHERE %s ORDER BY %s %s LIMIT (SELECT %d)", ranges.inside, key, order, limit)
	return fmt.Sprintf("SELECT page.value FROM %s CROSS JOIN %s WHERE %s ORDER BY 1 %s", ranges.from, l.dialect.lateral(first), ranges.where, order)
}
