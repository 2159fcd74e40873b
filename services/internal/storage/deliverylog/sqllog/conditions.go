package sqllog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

var allStatuses = []delivery.Status{delivery.Pending, delivery.Skipped, delivery.Failed, delivery.Delivered}

// indexRanges is SQL for a set of index ranges. from and where yield one row per range, and inside is the condition that a delivery, named
// d, is in that range.
type indexRanges struct{ from, where, inside string }

// looksShort is redundant, and makes PostgreSQL take a range for a short one. If one tenant has most rows, it would otherwise read a
// period's primary key or table once for each state.
const looksShort = " AND d.status BETWEEN state.column1 AND state.column1"

func rangesOf(f deliverylog.Filter, args *sqldb.Arguments, after, before string, plan searchPlan) indexRanges {
	r := indexRanges{
		from:   statePairs(f) + " AS state",
		where:  "TRUE",
		inside: "d.status = state.column1 AND d.replayed = state.column2 AND " + inPeriod(f, args, "d.id", after, before) + details(f, args),
	}
	switch {
	case f.EventID != "":
		r.from = "events e CROSS JOIN " + r.from
		r.where = hasEventID(args, "e.event_id", f.EventID) + " AND e.tenant = " + args.Bind(f.Tenant)
		r.where += sqldb.EqualIfSet(args, "e.event_type", f.EventType)
		// Appending '' to endpoint_id makes the planner use the index on event_ref, which is far more selective.
		r.inside += " AND d.event_ref = e.ref" + sqldb.EqualIfSet(args, "d.endpoint_id || ''", f.EndpointID)
	case plan != mergeStreams:
		r.inside += " AND d.tenant = " + args.Bind(f.Tenant) + " AND " + wideCondition(f, args, plan)
	case f.EndpointID != "" || f.EventType != "":
		r.from = "streams s CROSS JOIN " + r.from
		r.where = streamCondition(f, args)
		r.inside += " AND d.endpoint_id = s.endpoint_id AND d.event_type = s.event_type" + looksShort
	default:
		r.inside += " AND d.tenant = " + args.Bind(f.Tenant) + looksShort
	}
	return r
}

// passes is the condition that a delivery, named d, matches the filter, or is a candidate if that has Missed. It is for deliveries that
// were found in another way, so it is worded to be of no use with an index.
func passes(f deliverylog.Filter, args *sqldb.Arguments) string {
	condition := "(d.status + 0, d.replayed + 0) IN " + statePairs(f) + " AND " + inPeriod(f, args, "d.id || ''", "", storage.AfterAllIDs) +
		details(f, args) + sqldb.EqualIfSet(args, "d.tenant || ''", f.Tenant) +
		sqldb.EqualIfSet(args, "d.endpoint_id || ''", f.EndpointID) + sqldb.EqualIfSet(args, "d.event_type || ''", f.EventType)
	if f.EventID != "" {
		condition += " AND (SELECT " + hasEventID(args, "event_id", f.EventID) + " FROM events WHERE ref = d.event_ref)"
	}
	return condition
}

// upperBound is the id that all of the filter's matches sort before.
func upperBound(f deliverylog.Filter) string {
	before := cmp.Or(f.BeforeID, storage.AfterAllIDs)
	if !f.Until.IsZero() {
		return min(before, ids.Delivery.Floor(f.Until))
	}
	return before
}

// inPeriod is the condition that id is between after and before, and within the filter's own bounds.
func inPeriod(f deliverylog.Filter, args *sqldb.Arguments, id, after, before string) string {
	condition := id + " < " + args.Bind(min(before, upperBound(f)))
	if since := ids.Delivery.Floor(f.Since); !f.Since.IsZero() && since > after {
		return condition + " AND " + id + " >= " + args.Bind(since)
	} else if after != "" {
		return condition + " AND " + id + " > " + args.Bind(after)
	}
	return condition
}

// details returns the conditions on a delivery, named d, that no index covers. Each begins with AND.
func details(f deliverylog.Filter, args *sqldb.Arguments) (conditions string) {
	if f.NotReplayed && f.WithCancelled {
		// The subquery keeps d to the index's columns. Otherwise PostgreSQL may read the whole primary key for a range that is empty.
		conditions += " AND (d.replayed = 0 OR (SELECT same.replayed_by = '' AND same.test = 0 FROM deliveries same WHERE same.id = d.id))"
	}
	if !f.RetryAfter.IsZero() {
		conditions += " AND d.attempt_count > 0 AND d.next_attempt_at > " + args.Bind(f.RetryAfter.UnixMilli())
	}
	if f.NoFilterErrors {
		conditions += fmt.Sprintf(" AND d.reason NOT IN (%d, %d)", delivery.FilterError, delivery.ConversionError)
	}
	if f.OnlyEndpointDisabled {
		conditions += fmt.Sprintf(" AND d.reason = %d", delivery.EndpointDisabled)
	}
	if !f.ReplaysUntil.IsZero() {
		conditions += " AND (d.replay_of = '' OR d.id < " + args.Bind(ids.Delivery.Floor(f.ReplaysUntil)) + ")"
	}
	return conditions
}

// streamCondition picks the streams, named s, that the filter covers.
func streamCondition(f deliverylog.Filter, args *sqldb.Arguments) string {
	return "s.tenant = " + args.Bind(f.Tenant) +
		sqldb.EqualIfSet(args, "s.endpoint_id", f.EndpointID) + sqldb.EqualIfSet(args, "s.event_type", f.EventType)
}

// statePairs returns a VALUES list of the (status, replayed) pairs that the filter accepts.
func statePairs(f deliverylog.Filter) string {
	statuses := f.Statuses
	if len(statuses) == 0 {
		statuses = allStatuses
	}
	if f.Missed {
		statuses = candidateStatuses(statuses)
	}
	if len(statuses) == 0 {
		return "(VALUES (-1, 0))" // No delivery has this status.
	}
	var pairs []string
	for _, status := range statuses {
		pairs = append(pairs, fmt.Sprintf("(%d, 0)", status))
		if !f.Missed && (!f.NotReplayed || f.WithCancelled && status == delivery.Failed) {
			pairs = append(pairs, fmt.Sprintf("(%d, 1)", status))
		}
	}
	return "(VALUES " + strings.Join(pairs, ", ") + ")"
}
