package chlog

import (
	"fmt"
	"iter"
	"slices"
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

// deliveriesOfListed is deliveriesOf for some events. Plain lists cost the server far less to analyse than a set.
func deliveriesOfListed(args *clickhouse.Arguments, events []address) string {
	if len(events) == 0 {
		return noRows
	}
	refs := mapped(events, address.ownID)
	return fmt.Sprintf(`kind = 'delivery' AND scope IN %[1]s AND ref IN %[2]s AND (%[3]s AND bucket IN %[4]s
		OR (day, bucket) IN (SELECT %[5]s, %[6]s FROM log WHERE kind = 'link' AND %[3]s AND scope IN %[1]s AND bucket IN %[2]s))`,
		args.Strings(tenantsOf(events)), args.Strings(refs), onDaysOf(refs), args.Strings(mapped(refs, refStamp)), dayOfLinked, stampOfLinked)
}

// equalIfSet adds a condition, unless the value is empty.
func equalIfSet(args *clickhouse.Arguments, column, value string) string {
	if value == "" {
		return ""
	}
	return " AND " + column + " = " + args.String(value)
}
