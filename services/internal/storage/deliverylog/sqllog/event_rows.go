package sqllog

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// newEvent is an event to be written, with its columns in their stored form.
type newEvent struct {
	*hookferryv1.Event
	ref, occurredAt                    string
	data, searchKeys, forwardedHeaders []byte
}

// newEvents returns one event for each ref. It prefers one with search keys, since an earlier release's replay repeats an event without.
func newEvents(entries []*hookferryv1.LogEntry, format *format) []newEvent {
	type entry = *hookferryv1.LogEntry
	entries = sqldb.OnePerKey(entries, func(a, b entry) int { return strings.Compare(a.GetEventRef(), b.GetEventRef()) },
		func(a, b entry) int {
			return -cmp.Compare(len(a.GetEvent().GetSearchKeys()), len(b.GetEvent().GetSearchKeys()))
		})
	events := make([]newEvent, len(entries))
	for i, each := range entries {
		e := newEvent{Event: each.GetEvent(), ref: each.GetEventRef(), data: each.GetEvent().GetData()}
		packed := e.ref >= format.firstRef
		e.occurredAt = formatOccurredAt(e.GetOccurredAt().AsTime(), e.ref, packed)
		if len(e.data) == 0 {
			e.data, e.occurredAt = []byte{}, removedMark+e.occurredAt
		} else if packed {
			e.data = format.compress(e.data)
		}
		if keys := e.GetSearchKeys(); len(keys) > 0 {
			e.searchKeys, _ = json.Marshal(keys) // Strings always encode.
		}
		if headers := e.GetForwardedHeaders(); len(headers) > 0 {
			e.forwardedHeaders, _ = json.Marshal(headers)
		}
		events[i] = e
	}
	return events
}

// insertEvents adds to names the events that it writes.
func insertEvents(rows []newEvent, names map[string]eventName) sqldb.Insertion {
	in := sqldb.Insertion{Table: "events", OnConflict: "DO NOTHING", MostlyNew: true, Columns: []sqldb.Column{
		sqldb.ColumnOf("ref", rows, func(e newEvent) string { return e.ref }),
		sqldb.ColumnOf("tenant", rows, newEvent.GetTenant),
		sqldb.ColumnOf("event_id", rows, newEvent.GetId),
		sqldb.ColumnOf("event_type", rows, newEvent.GetType),
		sqldb.ColumnOf("occurred_at", rows, func(e newEvent) string { return e.occurredAt }),
		sqldb.ColumnOf("data", rows, func(e newEvent) []byte { return e.data }),
	}}
	in.OnNew = &sqldb.NewRows{
		KeySQL: "ref", Key: func(i int) string { return rows[i].ref },
		Inserted: func(i int) { names[rows[i].ref] = nameOf(rows[i].Event) },
	}
	if slices.ContainsFunc(rows, func(e newEvent) bool { return e.GetPayloadVersion() != "" || e.forwardedHeaders != nil }) {
		in.Columns = append(in.Columns, sqldb.ColumnOf("payload_version", rows, newEvent.GetPayloadVersion),
			sqldb.ColumnOf("forwarded_headers", rows, func(e newEvent) []byte { return e.forwardedHeaders }))
	}
	if slices.ContainsFunc(rows, func(e newEvent) bool { return e.GetOrderingKey() != "" }) {
		in.Columns = append(in.Columns, sqldb.ColumnOf("ordering_key", rows, newEvent.GetOrderingKey))
	}
	if slices.ContainsFunc(rows, func(e newEvent) bool { return e.searchKeys != nil }) {
		in.Columns = append(in.Columns, sqldb.ColumnOf("search_keys", rows, func(e newEvent) []byte { return e.searchKeys }))
		in.OnConflict = `(ref) DO UPDATE SET search_keys = excluded.search_keys WHERE events.search_keys IS NULL AND excluded.search_keys IS NOT NULL
			AND (events.tenant, events.event_id, events.event_type) = (excluded.tenant, excluded.event_id, excluded.event_type)`
	}
	return in
}

func insertKeys(events []newEvent) sqldb.Insertion {
	type keyRow struct{ folded, tenant, ref string }
	var rows []keyRow
	for _, e := range events {
		for _, key := range deliverylog.IndexedKeys(e.Event) {
			if folded := sqldb.Storable(key); folded != "" {
				rows = append(rows, keyRow{folded, e.GetTenant(), e.ref})
			}
		}
	}
	rows = sqldb.OnePerKey(rows, func(a, b keyRow) int { return cmp.Or(cmp.Compare(a.ref, b.ref), cmp.Compare(a.folded, b.folded)) }, nil)
	return sqldb.Insertion{Table: "events_keys", OnConflict: "DO NOTHING", Columns: []sqldb.Column{
		sqldb.ColumnOf("folded_key", rows, func(r keyRow) string { return r.folded }),
		sqldb.ColumnOf("tenant", rows, func(r keyRow) string { return r.tenant }),
		sqldb.ColumnOf("ref", rows, func(r keyRow) string { return r.ref }),
	}}
}
