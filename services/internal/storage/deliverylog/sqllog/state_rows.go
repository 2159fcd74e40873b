package sqllog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// stateRow is a delivery's state, to be written.
type stateRow struct {
	*hookferryv1.DeliveryState
	// id is the state's own, where sorting reaches it sooner.
	id    string
	entry *hookferryv1.LogEntry
	// stored is the state's attempt, in the rows that write it.
	stored *storedAttempt
}

func (r stateRow) tenant() string    { return r.entry.GetEvent().GetTenant() }
func (r stateRow) eventType() string { return r.entry.GetEvent().GetType() }
func (r stateRow) number() int64     { return int64(r.GetAttempt().GetNumber()) }
func (r stateRow) delivered() int64  { return sqldb.ToFlag(r.GetStatus() == delivery.Delivered) }
func (r stateRow) attempt() []byte   { return r.stored.attempt }
func (r stateRow) request() []byte   { return r.stored.request }
func (r stateRow) response() []byte  { return r.stored.response }

func (r stateRow) nextAttemptAt() int64 {
	if r.GetNextAttemptAt() == nil {
		return 0
	}
	return r.GetNextAttemptAt().AsTime().UnixMilli()
}

func byDeliveryID(a, b stateRow) int { return strings.Compare(a.id, b.id) }

// byPrecedence and isHigher compare states by status, then by attempts. The other two columns only make ties independent of order.
func byPrecedence(a, b stateRow) int {
	return cmp.Or(cmp.Compare(a.GetStatus(), b.GetStatus()), cmp.Compare(a.GetAttemptCount(), b.GetAttemptCount()),
		cmp.Compare(a.GetReason(), b.GetReason()), cmp.Compare(a.nextAttemptAt(), b.nextAttemptAt()))
}

const isHigher = `(excluded.status, excluded.attempt_count, excluded.reason, excluded.next_attempt_at)
	> (deliveries.status, deliveries.attempt_count, deliveries.reason, deliveries.next_attempt_at)`

// upsertStates keeps the higher state.
func upsertStates(rows []stateRow) sqldb.Insertion {
	return insertDeliveries(rows, `status = excluded.status, attempt_count = excluded.attempt_count,
		reason = excluded.reason, next_attempt_at = excluded.next_attempt_at WHERE `+isHigher)
}

// upsertFirstAttempts changes only the rows that lack their first attempt. A row that has it has that state too, or a higher one.
func upsertFirstAttempts(rows []stateRow, count func(stateRow)) sqldb.Insertion {
	update := "first_attempt = excluded.first_attempt, first_request = excluded.first_request, first_response = excluded.first_response"
	for _, column := range []string{"status", "attempt_count", "reason", "next_attempt_at"} {
		update += fmt.Sprintf(", %[1]s = CASE WHEN %[2]s THEN excluded.%[1]s ELSE deliveries.%[1]s END", column, isHigher)
	}
	in := insertDeliveries(rows, update+" WHERE deliveries.first_attempt IS NULL")
	in.Columns = append(in.Columns, sqldb.ColumnOf("first_attempt", rows, stateRow.attempt), sqldb.ColumnOf("first_response", rows, stateRow.response))
	if slices.ContainsFunc(rows, func(r stateRow) bool { return r.request() != nil }) {
		in.Columns = append(in.Columns, sqldb.ColumnOf("first_request", rows, stateRow.request))
	}
	in.OnNew = &sqldb.NewRows{KeySQL: "id", Key: func(i int) string { return rows[i].GetId() }, Inserted: func(i int) { count(rows[i]) }}
	return in
}

// markReplayed records the latest replay, whichever state upsertStates kept.
func markReplayed(rows []stateRow) sqldb.Insertion {
	return insertDeliveries(rows, `replayed_by = excluded.replayed_by, replayed = 1
		WHERE excluded.replayed_by > deliveries.replayed_by OR deliveries.replayed = 0`)
}

// addErrors records why a body could not be made. Keeping the greater of two messages makes the result independent of order.
func addErrors(rows []stateRow) sqldb.Insertion {
	in := insertDeliveries(rows, `error = excluded.error WHERE deliveries.error IS NULL OR excluded.error > deliveries.error`)
	in.Columns = append(in.Columns, sqldb.ColumnOf("error", rows, func(r stateRow) []byte { return []byte(r.GetError()) }))
	in.MostlyNew = false
	return in
}

func insertDeliveries(rows []stateRow, update string) sqldb.Insertion {
	return sqldb.Insertion{Table: "deliveries", OnConflict: "(id) DO UPDATE SET " + update, MostlyNew: true, Columns: []sqldb.Column{
		sqldb.ColumnOf("id", rows, stateRow.GetId),
		sqldb.ColumnOf("tenant", rows, stateRow.tenant),
		sqldb.ColumnOf("endpoint_id", rows, stateRow.GetEndpointId),
		sqldb.ColumnOf("event_ref", rows, func(r stateRow) string { return r.entry.GetEventRef() }),
		sqldb.ColumnOf("event_type", rows, stateRow.eventType),
		sqldb.ColumnOf("status", rows, func(r stateRow) int16 { return int16(r.GetStatus()) }),
		sqldb.ColumnOf("reason", rows, func(r stateRow) int16 { return int16(r.GetReason()) }),
		sqldb.ColumnOf("attempt_count", rows, stateRow.GetAttemptCount),
		sqldb.ColumnOf("next_attempt_at", rows, stateRow.nextAttemptAt),
		sqldb.ColumnOf("test", rows, func(r stateRow) int16 { return int16(sqldb.ToFlag(r.GetTest())) }),
		sqldb.ColumnOf("replay_of", rows, stateRow.GetReplayOf),
		sqldb.ColumnOf("replayed_by", rows, stateRow.GetReplayedBy),
		sqldb.ColumnOf("replayed", rows, func(r stateRow) int16 { return int16(sqldb.ToFlag(r.GetReplayedBy() != "" || r.GetTest())) }),
	}}
}

func insertAttempts(rows []stateRow, count func(stateRow)) sqldb.Insertion {
	onNew := &sqldb.NewRows{
		KeySQL: "delivery_id || delivered || number",
		Key: func(i int) string {
			return fmt.Sprintf("%s%d%d", rows[i].GetId(), rows[i].delivered(), rows[i].number())
		},
		Inserted: func(i int) { count(rows[i]) },
	}
	return sqldb.Insertion{Table: "attempts", OnConflict: "DO NOTHING", OnNew: onNew, Columns: []sqldb.Column{
		sqldb.ColumnOf("delivery_id", rows, stateRow.GetId),
		sqldb.ColumnOf("number", rows, stateRow.number),
		sqldb.ColumnOf("delivered", rows, stateRow.delivered),
		sqldb.ColumnOf("attempt", rows, stateRow.attempt),
		sqldb.ColumnOf("request", rows, stateRow.request),
		sqldb.ColumnOf("response", rows, stateRow.response),
	}}
}
