package chlog

import (
	"fmt"
	"iter"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// address is where an event or a delivery is: rows are sorted by tenant first. id is a ref or a delivery id.
type address struct{ tenant, id string }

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
		return "(scope, bucket) IN " + args.Pairs(mapped(addresses, func(a address) [2]string { return [2]string{a.tenant, stamp(a.id)} })) +
			" AND id IN " + args.Strings(mapped(addresses, func(a address) string { return a.id }))
	}
}

// withIDs is at for when the tenants are not known.
func withIDs(ids []string, stamp func(string) string) condition {
	return func(args *clickhouse.Arguments) string {
		return "(scope, bucket) IN (SELECT bucket, scope FROM log WHERE kind = 'owner' AND scope IN " + args.Strings(mapped(ids, stamp)) +
			") AND id IN " + args.Strings(ids)
	}
}

// An event set is a SELECT of the columns tenant and event_ref.

// listed is the event set of some events.
func listed(args *clickhouse.Arguments, events []address) string {
	pairs := args.Pairs(mapped(events, func(a address) [2]string { return [2]string{a.tenant, a.id} }))
	return "SELECT pair.1 AS tenant, pair.2 AS event_ref FROM (SELECT arrayJoin(" + pairs + ") AS pair)"
}

// eventsIn selects the rows of the events in a set.
func eventsIn(set string) string {
	return fmt.Sprintf("kind = 'event' AND (scope, bucket, id) IN (SELECT tenant, %s, event_ref FROM (%s))", stampOfEvent, set)
}

// deliveriesOf selects the rows of all deliveries of the events in a set.
func deliveriesOf(set string) string {
	return fmt.Sprintf(`kind = 'delivery' AND (scope, bucket) IN (SELECT tenant, %[2]s FROM (%[1]s)
		UNION ALL SELECT scope, %[3]s FROM log WHERE kind = 'link' AND (scope, bucket) IN (%[1]s)) AND (scope, ref) IN (%[1]s)`,
		set, stampOfEvent, stampOfLinked)
}

// equalIfSet adds a condition, unless the value is empty.
func equalIfSet(args *clickhouse.Arguments, column, value string) string {
	if value == "" {
		return ""
	}
	return " AND " + column + " = " + args.String(value)
}
