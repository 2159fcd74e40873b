package sqllog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func (l *Log) FindEvents(ctx context.Context, terms []string, filter deliverylog.EventFilter, page storage.Page) (list storage.List[*deliverylog.Event], _ error) {
	var refs []string
	for _, term := range terms {
		term = sqldb.Storable(term)
		byID, idErr := l.newestNamed(ctx, eventsWithID(term, filter.Tenant), filter, page)
		byKey, keyErr := l.newestWithKey(ctx, term, filter, page)
		if err := cmp.Or(idErr, keyErr); err != nil {
			return list, fmt.Errorf("look up events: %w", err)
		}
		refs = slices.Concat(refs, byID, byKey)
	}
	return l.eventsAt(ctx, newest(refs, page.FetchLimit()), page)
}

// commonKey is how many events make a key too common to sort them all.
const commonKey = 2000

// newestWithKey looks for a common key among the newest keys first. The index has a key's events by tenant, and only then by time.
func (l *Log) newestWithKey(ctx context.Context, key string, filter deliverylog.EventFilter, page storage.Page) ([]string, error) {
	if folded := deliverylog.FoldKey(key); filter.Tenant == "" {
		count, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64],
			fmt.Sprintf(`SELECT count(*) FROM (SELECT 1 FROM events_keys WHERE folded_key = $1 LIMIT %d) AS some_events`, commonKey), folded)
		var refs []string
		if err == nil && count == commonKey {
			from, before := filter.Refs(page)
			refs, err = sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], fmt.Sprintf(`SELECT ref FROM (
				SELECT ref, folded_key FROM events_keys WHERE ref >= $2 AND ref < $3 ORDER BY ref DESC LIMIT %d
			) AS recent WHERE folded_key = $1 ORDER BY ref DESC LIMIT %d`, 5*commonKey, page.FetchLimit()), folded, from, before)
		}
		if err != nil || len(refs) == page.FetchLimit() {
			return refs, err
		}
	}
	return l.newestNamed(ctx, eventsWithKey(key, filter.Tenant), filter, page)
}

func (l *Log) newestNamed(ctx context.Context, named namedEvents, filter deliverylog.EventFilter, page storage.Page) ([]string, error) {
	from, before := filter.Refs(page)
	var args sqldb.Arguments
	query := fmt.Sprintf(`%s AND %[2]s >= %[3]s AND %[2]s < %[4]s ORDER BY %[2]s DESC LIMIT (SELECT %[5]d)`,
		named.query(&args), named.order, args.Bind(from), args.Bind(before), page.FetchLimit())
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
}

// eventsAt makes a page of refs that are newest first.
func (l *Log) eventsAt(ctx context.Context, refs []string, page storage.Page) (list storage.List[*deliverylog.Event], err error) {
	cut := storage.CutPage(refs, page, func(ref string) string { return ref })
	if len(cut.Items) == 0 {
		return list, nil
	}
	var args sqldb.Arguments
	query := `SELECT ` + eventColumns + ` FROM events e WHERE e.ref IN (` + args.BindAll(cut.Items) + `)`
	if list.Items, err = sqldb.QueryAll(ctx, l.db.Reader, scanEvent, query, args...); err != nil {
		return list, fmt.Errorf("read events: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b *deliverylog.Event) int { return strings.Compare(b.Ref, a.Ref) })
	list.Next = cut.Next
	return list, nil
}

func (l *Log) Outcomes(ctx context.Context, events []*deliverylog.Event) (map[string]deliverylog.Outcome, error) {
	outcomes := map[string]deliverylog.Outcome{}
	if len(events) == 0 {
		return outcomes, nil
	}
	refs := make([]string, len(events))
	for i, e := range events {
		refs[i] = e.Ref
	}
	var args sqldb.Arguments
	query := `SELECT event_ref, lowest, highest, count(*) FROM (SELECT d.event_ref, min(d.status) AS lowest, max(d.status) AS highest
		FROM deliveries d WHERE ` + l.ofEvents(&args, refs) + ` GROUP BY d.event_ref, d.endpoint_id) AS endpoints GROUP BY 1, 2, 3`
	return outcomes, sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var ref string
		var lowest, highest delivery.Status
		var endpoints int64
		err := rows.Scan(&ref, &lowest, &highest, &endpoints)
		outcomes[ref] = outcomes[ref].Add(lowest, highest, endpoints)
		return err
	}, query, args...)
}
