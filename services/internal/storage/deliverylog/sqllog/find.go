package sqllog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func (l *Log) Find(ctx context.Context, term string, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	ctx = storage.ForSearch(ctx)
	term = sqldb.Storable(term)
	return l.list(ctx, page, func(before string, limit int) ([]string, error) {
		named := func(before string, limit int) ([]string, error) { return l.namedIDs(ctx, term, filter, before, limit) }
		if filter.Missed {
			return l.firstMissed(ctx, named, before, limit)
		}
		return named(before, limit)
	})
}

// namedIDs returns the newest matches before an id, for every meaning that term can have.
func (l *Log) namedIDs(ctx context.Context, term string, filter deliverylog.Filter, before string, limit int) ([]string, error) {
	var found []string
	var failures []error
	add := func(more []string, err error) { found, failures = append(found, more...), append(failures, err) }
	if ids.Delivery.Valid(term) {
		add(l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string { return "d.id = " + args.Bind(term) }))
	}
	if ids.Endpoint.Valid(term) {
		add(l.idsOfEndpoint(ctx, term, filter, before, limit))
	}
	add(l.idsOfEvents(ctx, refsWithID(term, filter.Tenant), filter, before, limit))
	add(l.idsOfEvents(ctx, refsWithKey(term, filter.Tenant), filter, before, limit))
	return newest(found, limit), errors.Join(failures...)
}

// newest sorts ids, newest first, and returns the first distinct ones.
func newest(found []string, limit int) []string {
	slices.SortFunc(found, func(a, b string) int { return strings.Compare(b, a) })
	found = slices.Compact(found)
	return found[:min(len(found), limit)]
}

// sqlPart returns a part of a query, and binds its values.
type sqlPart func(*sqldb.Arguments) string

// newestWhere returns the newest matches among the few deliveries, named d, that meet a condition.
func (l *Log) newestWhere(ctx context.Context, filter deliverylog.Filter, before string, limit int, condition sqlPart) ([]string, error) {
	var args sqldb.Arguments
	query := fmt.Sprintf(`SELECT d.id FROM deliveries d WHERE %s AND d.id || '' < %s AND %s ORDER BY d.id || '' DESC LIMIT %d`,
		condition(&args), args.Bind(before), passes(filter, &args), limit)
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
}

func (l *Log) idsOfEndpoint(ctx context.Context, endpointID string, filter deliverylog.Filter, before string, limit int) ([]string, error) {
	if filter.EndpointID != "" && filter.EndpointID != endpointID {
		return nil, nil
	}
	if filter.EndpointID = endpointID; filter.Tenant == "" {
		// The ORDER BY makes the planner use the index.
		owners, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string],
			`SELECT tenant FROM deliveries WHERE endpoint_id = $1 ORDER BY event_type, status, replayed, id LIMIT 1`, endpointID)
		if err != nil || len(owners) == 0 {
			return nil, err
		}
		filter.Tenant = owners[0]
	}
	return l.indexedIDs(ctx, filter, "", before, newestFirst, limit)
}

// refsWithID selects the refs of the events that have one of the term's spellings as their id.
func refsWithID(term, tenant string) sqlPart {
	return func(args *sqldb.Arguments) string {
		var spellings []string
		for _, id := range deliverylog.EventIDs(term) {
			spellings = append(spellings, hasEventID(args, "event_id", id))
		}
		return `SELECT ref FROM events WHERE (` + strings.Join(spellings, " OR ") + `)` + sqldb.EqualIfSet(args, "tenant", tenant)
	}
}

func refsWithKey(term, tenant string) sqlPart {
	return func(args *sqldb.Arguments) string {
		return `SELECT ref FROM events_keys WHERE folded_key = ` + args.Bind(deliverylog.FoldKey(term)) + sqldb.EqualIfSet(args, "tenant", tenant)
	}
}

// idsOfEvents returns the newest matches among the deliveries of some events. A key may name millions, so it reads the newest events
// only until it has enough.
func (l *Log) idsOfEvents(ctx context.Context, events sqlPart, filter deliverylog.Filter, before string, limit int) ([]string, error) {
	var found []string
	beforeRef := refsBelow(min(before, upperBound(filter)))
	for size := min(2*limit, sqldb.ChunkRows); len(found) < limit; size = min(4*size, sqldb.ChunkRows) {
		var args sqldb.Arguments
		// Appending '' to ref keeps the planner from reading all events in order.
		query := fmt.Sprintf(`%s AND ref || '' < %s ORDER BY ref || '' DESC LIMIT %d`, events(&args), args.Bind(beforeRef), size)
		refs, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
		if err != nil || len(refs) == 0 {
			return found, err
		}
		more, err := l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string { return l.ofEvents(args, refs) })
		if found = newest(append(found, more...), limit); err != nil || len(refs) < size {
			return found, err
		}
		beforeRef = refs[len(refs)-1]
	}
	// The events that were not read are older, but their replays can be newer.
	replays, err := l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string {
		return fmt.Sprintf(`d.id > %s AND d.id < %s AND d.event_ref < %s%s AND (%s AND ref = d.event_ref LIMIT 1) IS NOT NULL`,
			args.Bind(found[limit-1]), args.Bind(before), args.Bind(beforeRef), inTenantIndex(args, filter), events(args))
	})
	return newest(append(found, replays...), limit), err
}

// inTenantIndex returns conditions that let the planner use the tenant's index for a range of ids.
func inTenantIndex(args *sqldb.Arguments, filter deliverylog.Filter) string {
	if filter.Tenant == "" {
		return ""
	}
	return fmt.Sprintf(" AND d.tenant = %s AND d.status IN (%d, %d, %d, %d) AND d.replayed IN (0, 1)",
		args.Bind(filter.Tenant), delivery.Pending, delivery.Skipped, delivery.Failed, delivery.Delivered)
}
