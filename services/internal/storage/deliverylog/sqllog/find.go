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
	add(l.idsOfEvents(ctx, eventsWithID(term, filter.Tenant), filter, before, limit))
	add(l.idsOfEvents(ctx, eventsWithKey(term, filter.Tenant), filter, before, limit))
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

// namedEvents selects the refs of the events that a term names.
type namedEvents struct {
	query sqlPart
	// byRef is query for a caller that adds a condition on ref, whose index it must use.
	byRef sqlPart
	// order is ref if an index has them in that order. Otherwise it is worded to keep the planner from reading all refs in order.
	order string
}

const (
	// eventsPerLookup is how many events' deliveries a search looks up at once.
	eventsPerLookup = 500
	// maxRefsPerRead bounds the refs in memory. Each read sorts all events of a name, such as a broadcast's copies, so reads grow.
	maxRefsPerRead = 64 * eventsPerLookup
)

func eventsWithID(term, tenant string) namedEvents {
	query := func(args *sqldb.Arguments) string {
		var spellings []string
		for _, id := range deliverylog.EventIDs(term) {
			spellings = append(spellings, hasEventID(args, "event_id", id))
		}
		return `SELECT ref FROM events WHERE (` + strings.Join(spellings, " OR ") + `)` + sqldb.EqualIfSet(args, "tenant", tenant)
	}
	return namedEvents{query: query, byRef: query, order: "ref || ''"}
}

func eventsWithKey(term, tenant string) namedEvents {
	withKeyIn := func(column string) sqlPart {
		return func(args *sqldb.Arguments) string {
			return `SELECT ref FROM events_keys WHERE ` + column + ` = ` + args.Bind(deliverylog.FoldKey(term)) + sqldb.EqualIfSet(args, "tenant", tenant)
		}
	}
	if tenant == "" {
		// Without a tenant, the primary key would be read for all events of the key.
		return namedEvents{query: withKeyIn("folded_key"), byRef: withKeyIn("folded_key || ''"), order: "ref || ''"}
	}
	return namedEvents{query: withKeyIn("folded_key"), byRef: withKeyIn("folded_key"), order: "ref"}
}

// idsOfEvents returns the newest matches among the deliveries of some events. A key may name millions, so it reads the newest events
// only until it has enough.
func (l *Log) idsOfEvents(ctx context.Context, events namedEvents, filter deliverylog.Filter, before string, limit int) ([]string, error) {
	var found []string
	before = min(before, upperBound(filter))
	beforeRef := refsBelow(before)
	for perRead := eventsPerLookup; len(found) < limit; perRead = min(8*perRead, maxRefsPerRead) {
		var args sqldb.Arguments
		query := fmt.Sprintf(`%s AND %[2]s < %[3]s ORDER BY %[2]s DESC LIMIT (SELECT %[4]d)`, events.query(&args), events.order, args.Bind(beforeRef), perRead)
		read, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
		if err != nil {
			return nil, err
		}
		isLast := len(read) < perRead
		for len(read) > 0 && len(found) < limit {
			refs := read[:min(len(read), eventsPerLookup)]
			more, err := l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string { return l.ofEvents(args, refs) })
			if err != nil {
				return nil, err
			}
			found, beforeRef, read = newest(append(found, more...), limit), refs[len(refs)-1], read[len(refs):]
		}
		if isLast && len(read) == 0 {
			return found, nil
		}
	}
	replays, err := l.lateDeliveries(ctx, events, filter, beforeRef, found[limit-1], before, limit)
	return newest(append(found, replays...), limit), err
}

// lateDeliveries returns the newest matches between after and before whose events are older than beforeRef, such as replays.
// In after's own partition it reads that range of ids. In the later ones it reads the deliveries of such old events, which are few.
func (l *Log) lateDeliveries(
	ctx context.Context, events namedEvents, filter deliverylog.Filter, beforeRef, after, before string, limit int,
) ([]string, error) {
	isNamed := func(args *sqldb.Arguments) string {
		return ` AND (` + events.byRef(args) + ` AND ref = d.event_ref LIMIT 1) IS NOT NULL`
	}
	end := min(before, l.dialect.partitionEnd(after))
	near, err := l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string {
		return fmt.Sprintf(`d.id > %s AND d.id < %s AND d.event_ref || '' < %s`, args.Bind(after), args.Bind(end), args.Bind(beforeRef)) +
			inTenantIndex(args, filter) + isNamed(args)
	})
	if err != nil || end == before {
		return near, err
	}
	far, err := l.newestWhere(ctx, filter, before, limit, func(args *sqldb.Arguments) string {
		// PostgreSQL assumes that a range with unknown bounds is selective.
		return `d.event_ref > (SELECT '') AND d.event_ref < (SELECT ` + args.Bind(beforeRef) + `::text)` +
			l.dialect.skipDaysBefore(args, "d.id", end) + isNamed(args)
	})
	return append(near, far...), err
}

// inTenantIndex returns conditions that let the planner use the tenant's index for a range of ids.
func inTenantIndex(args *sqldb.Arguments, filter deliverylog.Filter) string {
	if filter.Tenant == "" {
		return ""
	}
	return fmt.Sprintf(" AND d.tenant = %s AND d.status IN (%d, %d, %d, %d) AND d.replayed IN (0, 1)",
		args.Bind(filter.Tenant), delivery.Pending, delivery.Skipped, delivery.Failed, delivery.Delivered)
}

func (l *Log) Spellings(ctx context.Context, kind ids.Kind, typed string) ([]string, error) {
	if kind == ids.Event {
		return sqldb.Spellings(ctx, l.db.Reader, "events", "event_id", kind, typed)
	}
	return sqldb.Spellings(ctx, l.db.Reader, "deliveries", "id", kind, typed)
}
