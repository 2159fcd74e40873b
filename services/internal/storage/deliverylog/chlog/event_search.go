package chlog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func (l *Log) FindEvents(ctx context.Context, typed []string, filter deliverylog.EventFilter, page storage.Page) (list storage.List[*deliverylog.Event], _ error) {
	// DISTINCT would hold every event of a common key in memory. An event has few rows, so this reads a few for each.
	limit := 4 * page.FetchLimit()
	var found []address
	for from, before := filter.Refs(page); len(found) <= page.Limit; before = found[len(found)-1].id {
		var args clickhouse.Arguments
		named := mapped(typed, func(term string) string { return termsOf(term, filter.Tenant).rows(&args) })
		query := fmt.Sprintf("SELECT bucket, id FROM log WHERE (%s) AND id >= %s AND id < %s ORDER BY id DESC LIMIT %d",
			strings.Join(named, " OR "), args.String(from), args.String(before), limit)
		rows, err := clickhouse.QueryAll(ctx, l.db, scanAddress, query, args)
		if err != nil {
			return list, fmt.Errorf("look up events: %w", err)
		}
		if found = slices.Compact(append(found, rows...)); len(rows) < limit {
			break
		}
	}
	return l.eventsAt(ctx, found, page)
}

func (l *Log) GrepEvents(
	ctx context.Context, text deliverylog.Text, filter deliverylog.EventFilter, page storage.Page, stop time.Time,
) (found storage.Scanned[*deliverylog.Event], err error) {
	from, before := filter.Refs(page)
	rest, scan := span{asDeliveryID(from), asDeliveryID(before), true}, &byText{log: l, text: text, tenant: filter.Tenant}
	var matches []address
	unfinished := func() bool { return !rest.empty() && len(matches) <= page.Limit }
	for unfinished() {
		window, err := scan.nextWindow(ctx, rest)
		if err != nil {
			return found, fmt.Errorf("search events: %w", err)
		}
		var args clickhouse.Arguments
		query := fmt.Sprintf("SELECT scope, id FROM log WHERE %s AND id >= %s AND id < %s AND %s ORDER BY id DESC LIMIT %d", scan.inWindow(&args, window),
			args.String(asRef(window.from)), args.String(asRef(window.before)), scan.keptWithText(&args), page.FetchLimit()-len(matches))
		more, err := clickhouse.QueryAll(ctx, l.db, scanAddress, query, args)
		if err != nil {
			return found, fmt.Errorf("search events: %w", err)
		}
		if matches, rest = append(matches, more...), rest.without(window); !time.Now().Before(stop) {
			break
		}
	}
	if found.List, err = l.eventsAt(ctx, matches, page); err == nil && unfinished() {
		found.Next, found.StoppedEarly = asRef(rest.before), len(matches) < page.Limit
	}
	return found, err
}

// asDeliveryID turns a bound on refs into one for a span, and asRef turns it back.
func asDeliveryID(ref string) string {
	if ref == storage.AfterAllIDs {
		return ref
	}
	return string(ids.Delivery) + ref
}

func asRef(bound string) string { return strings.TrimPrefix(bound, string(ids.Delivery)) }

func (l *Log) Outcomes(ctx context.Context, events []*deliverylog.Event) (map[string]deliverylog.Outcome, error) {
	outcomes := map[string]deliverylog.Outcome{}
	for chunk := range chunksOf(mapped(events, addressOfEvent)) {
		var args clickhouse.Arguments
		query := `SELECT ref, toInt64(lowest), toInt64(highest), toInt64(count()) FROM (SELECT ref, min(latest) AS lowest, max(latest) AS highest FROM (
			SELECT ref, endpoint, max(status) AS latest FROM log WHERE ` + deliveriesOfListed(&args, chunk) + ` AND status > 0 GROUP BY ref, endpoint, id)
			GROUP BY ref, endpoint) GROUP BY ref, lowest, highest`
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			ref := row.Text()
			outcomes[ref] = outcomes[ref].Add(delivery.Status(row.Int()), delivery.Status(row.Int()), row.Int())
		})
		if err != nil {
			return nil, fmt.Errorf("count the deliveries of events: %w", err)
		}
	}
	return outcomes, nil
}
