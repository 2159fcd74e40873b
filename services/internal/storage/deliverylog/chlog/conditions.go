package chlog

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// address is where an event or a delivery is: rows are sorted by tenant first. id is a ref or a delivery id.
type address struct{ tenant, id string }

func (a address) ownID() string { return a.id }

func tenantsOf(addresses []address) []string {
	tenants := mapped(addresses, func(a address) string { return a.tenant })
	slices.Sort(tenants)
	return slices.Compact(tenants)
}

func scanAddress(row *clickhouse.Row) address { return address{row.Text(), row.Text()} }

func chunksOf(addresses []address) iter.Seq[[]address] {
	return clickhouse.Chunks(addresses, func(a address) int { return len(a.tenant) + len(a.id) })
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// condition writes a part of a WHERE clause.
type condition func(*clickhouse.Arguments) string

// at selects the rows of events or deliveries. stamp is refStamp or deliveryStamp.
func at(addresses []address, stamp func(string) string) condition {
	return func(args *clickhouse.Arguments) string {
		ids := mapped(addresses, address.ownID)
		return onDaysOf(ids) + " AND id IN " + args.Strings(ids) +
			" AND scope IN " + args.Strings(tenantsOf(addresses)) + " AND bucket IN " + args.Strings(mapped(ids, stamp))
	}
}

// withIDs is at for when the tenants are not known.
func withIDs(ids []string, stamp func(string) string) condition {
	return func(args *clickhouse.Arguments) string {
		return fmt.Sprintf("%[1]s AND id IN %[2]s AND (scope, bucket) IN (SELECT bucket, scope FROM log WHERE kind = 'owner' AND %[1]s AND scope IN %[3]s)",
			onDaysOf(ids), args.Strings(ids), args.Strings(mapped(ids, stamp)))
	}
}

// onDaysOf takes refs or delivery ids, and at least one.
func onDaysOf(ids []string) string {
	days := mapped(ids, new(dayFinder).of)
	slices.Sort(days)
	return "day IN (" + strings.Join(mapped(slices.Compact(days), day.String), ", ") + ")"
}

// An event set is a SELECT of the columns event_day, tenant and event_ref.

// eventRows begins the event set of some event rows.
const eventRows = "SELECT day AS event_day, scope AS tenant, id AS event_ref FROM log WHERE "

// listed is the event set of some events.
func listed(args *clickhouse.Arguments, events []address) string {
	pairs := args.Pairs(mapped(events, func(a address) [2]string { return [2]string{a.tenant, a.id} }))
	var finder dayFinder
	days := strings.Join(mapped(events, func(a address) string { return strconv.Itoa(int(finder.of(a.id))) }), ",")
	return "SELECT toDate(e.1) AS event_day, tupleElement(e.2, 1) AS tenant, tupleElement(e.2, 2) AS event_ref FROM (SELECT arrayJoin(arrayZip([" +
		days + "], " + pairs + ")) AS e)"
}

// eventsIn selects the rows of the events in a set.
func eventsIn(set string) string {
	return fmt.Sprintf("kind = 'event' AND (day, scope, bucket, id) IN (SELECT event_day, tenant, %s, event_ref FROM (%s))", stampOfEvent, set)
}

// deliveriesOf selects the rows of all deliveries of the events in a set.
func deliveriesOf(set string) string {
	return fmt.Sprintf(`kind = 'delivery' AND (day, scope, bucket) IN (SELECT event_day, tenant, %[2]s FROM (%[1]s)
		UNION ALL SELECT %[4]s, scope, %[3]s FROM log WHERE kind = 'link' AND (day, scope, bucket) IN (%[1]s))
		AND ref IN (SELECT event_ref FROM (%[1]s))`, set, stampOfEvent, stampOfLinked, dayOfLinked)
}

// equalIfSet adds a condition, unless the value is empty.
func equalIfSet(args *clickhouse.Arguments, column, value string) string {
	if value == "" {
		return ""
	}
	return " AND " + column + " = " + args.String(value)
}
