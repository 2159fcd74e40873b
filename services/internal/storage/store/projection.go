package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// Project folds log entries into the tables, in one transaction. The result is
// the same whatever their order and however often each is given. Entries of
// an erased tenant are dropped.
func (s *Store) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	erased, err := s.erasures(ctx)
	if err != nil {
		return err
	}
	var payloads []*hookferryv1.LogEntry
	var states, replayed []stateRow
	var attempts []attemptRow
	for _, entry := range entries {
		if erased.covers(entry.GetEvent().GetTenant(), entry.GetEventRef()) {
			continue
		}
		if len(entry.GetEvent().GetData()) > 0 {
			payloads = append(payloads, entry)
		}
		for _, state := range entry.GetDeliveries() {
			states = append(states, stateRow{state, entry})
			// No recovery may bring a cancelled delivery back.
			if state.GetReplayedBy() != "" || state.GetReason() == delivery.Cancelled {
				replayed = append(replayed, stateRow{state, entry})
			}
			if attempt := state.GetAttempt(); attempt != nil {
				encoded, err := proto.Marshal(attempt)
				if err != nil {
					return fmt.Errorf("encode an attempt of %s: %w", state.GetId(), err)
				}
				attempts = append(attempts, attemptRow{stateRow{state, entry}, encoded})
			}
		}
	}
	return inTransaction(ctx, s.writer, func(tx *sql.Tx) error {
		// Only attempts that are new to the table are counted, so a repeated entry counts once.
		counts := tallies{}
		err := s.insertWithin(ctx, tx, insertEvents(payloads), insertStreams(states), upsertStates(states),
			markReplayed(replayed), insertAttempts(attempts, counts.add))
		if err != nil {
			return err
		}
		return s.insertWithin(ctx, tx, counts.insertion())
	})
}

// onePerKey keeps, of the rows with one key, the first by preference. It sorts by
// key, so that concurrent writers lock rows in the same order.
func onePerKey[R any](rows []R, byKey, byPreference func(a, b R) int) []R {
	slices.SortFunc(rows, func(a, b R) int {
		if order := byKey(a, b); order != 0 || byPreference == nil {
			return order
		}
		return byPreference(a, b)
	})
	return slices.CompactFunc(rows, func(a, b R) bool { return byKey(a, b) == 0 })
}

func insertEvents(rows []*hookferryv1.LogEntry) insertion {
	type row = *hookferryv1.LogEntry
	rows = onePerKey(rows, func(a, b row) int { return cmp.Compare(a.GetEventRef(), b.GetEventRef()) }, nil)
	return insertion{table: "events", count: len(rows), onConflict: "DO NOTHING", columns: []column{
		columnOf("ref", rows, row.GetEventRef),
		columnOf("tenant", rows, func(r row) string { return r.GetEvent().GetTenant() }),
		columnOf("event_id", rows, func(r row) string { return r.GetEvent().GetId() }),
		columnOf("event_type", rows, func(r row) string { return r.GetEvent().GetType() }),
		columnOf("occurred_at", rows, func(r row) string { return r.GetEvent().GetOccurredAt().AsTime().Format(time.RFC3339Nano) }),
		columnOf("data", rows, func(r row) []byte { return r.GetEvent().GetData() }),
	}}
}

type stateRow struct {
	*hookferryv1.DeliveryState
	entry *hookferryv1.LogEntry
}

func (r stateRow) tenant() string    { return r.entry.GetEvent().GetTenant() }
func (r stateRow) eventType() string { return r.entry.GetEvent().GetType() }

func (r stateRow) nextAttemptAt() int64 {
	if r.GetNextAttemptAt() == nil {
		return 0
	}
	return r.GetNextAttemptAt().AsTime().UnixMilli()
}

func byDeliveryID(a, b stateRow) int { return cmp.Compare(a.GetId(), b.GetId()) }

func insertStreams(states []stateRow) insertion {
	// Streams are far fewer than states, so a map spares most of the sorting.
	distinct := map[[2]string]stateRow{}
	for _, state := range states {
		distinct[[2]string{state.GetEndpointId(), state.eventType()}] = state
	}
	rows := onePerKey(slices.Collect(maps.Values(distinct)), func(a, b stateRow) int {
		return cmp.Or(cmp.Compare(a.GetEndpointId(), b.GetEndpointId()), cmp.Compare(a.eventType(), b.eventType()))
	}, nil)
	return insertion{table: "streams", count: len(rows), onConflict: "DO NOTHING", columns: []column{
		columnOf("tenant", rows, stateRow.tenant),
		columnOf("endpoint_id", rows, stateRow.GetEndpointId),
		columnOf("event_type", rows, stateRow.eventType),
	}}
}

// upsertStates keeps the state with the higher status, then with more attempts.
// The other two columns only make ties independent of order.
func upsertStates(rows []stateRow) insertion {
	rows = onePerKey(rows, byDeliveryID, func(a, b stateRow) int {
		return -cmp.Or(cmp.Compare(a.GetStatus(), b.GetStatus()), cmp.Compare(a.GetAttemptCount(), b.GetAttemptCount()),
			cmp.Compare(a.GetReason(), b.GetReason()), cmp.Compare(a.nextAttemptAt(), b.nextAttemptAt()))
	})
	return insertDeliveries(rows, `status = excluded.status, attempt_count = excluded.attempt_count,
			reason = excluded.reason, next_attempt_at = excluded.next_attempt_at
		WHERE (excluded.status, excluded.attempt_count, excluded.reason, excluded.next_attempt_at)
			> (deliveries.status, deliveries.attempt_count, deliveries.reason, deliveries.next_attempt_at)`)
}

// markReplayed keeps the latest replay, whichever state holds.
func markReplayed(rows []stateRow) insertion {
	rows = onePerKey(rows, byDeliveryID, func(a, b stateRow) int { return -cmp.Compare(a.GetReplayedBy(), b.GetReplayedBy()) })
	return insertDeliveries(rows, `replayed_by = excluded.replayed_by, replayed = 1
		WHERE excluded.replayed_by > deliveries.replayed_by OR deliveries.replayed = 0`)
}

func insertDeliveries(rows []stateRow, update string) insertion {
	return insertion{table: "deliveries", count: len(rows), onConflict: "(id) DO UPDATE SET " + update, columns: []column{
		columnOf("id", rows, stateRow.GetId),
		columnOf("tenant", rows, stateRow.tenant),
		columnOf("endpoint_id", rows, stateRow.GetEndpointId),
		columnOf("event_ref", rows, func(r stateRow) string { return r.entry.GetEventRef() }),
		columnOf("event_type", rows, stateRow.eventType),
		columnOf("status", rows, func(r stateRow) int64 { return int64(r.GetStatus()) }),
		columnOf("reason", rows, func(r stateRow) int64 { return int64(r.GetReason()) }),
		columnOf("attempt_count", rows, func(r stateRow) int64 { return int64(r.GetAttemptCount()) }),
		columnOf("next_attempt_at", rows, stateRow.nextAttemptAt),
		columnOf("test", rows, func(r stateRow) int64 { return toFlag(r.GetTest()) }),
		columnOf("replay_of", rows, stateRow.GetReplayOf),
		columnOf("replayed_by", rows, stateRow.GetReplayedBy),
		columnOf("replayed", rows, func(r stateRow) int64 { return toFlag(r.GetReplayedBy() != "" || r.GetTest()) }),
	}}
}

type attemptRow struct {
	stateRow
	encoded []byte
}

func (r attemptRow) number() int64 { return int64(r.GetAttempt().GetNumber()) }

func (r attemptRow) delivered() int64 {
	return toFlag(r.GetStatus() == hookferryv1.DeliveryStatus_DELIVERY_STATUS_DELIVERED)
}

func insertAttempts(rows []attemptRow, onNew func(attemptRow)) insertion {
	rows = onePerKey(rows, func(a, b attemptRow) int {
		return cmp.Or(cmp.Compare(a.GetId(), b.GetId()), cmp.Compare(a.number(), b.number()), cmp.Compare(a.delivered(), b.delivered()))
	}, nil)
	watch := &newRows{
		keySQL: "delivery_id || delivered || number",
		key: func(i int) string {
			return fmt.Sprintf("%s%d%d", rows[i].GetId(), rows[i].delivered(), rows[i].number())
		},
		found: func(i int) { onNew(rows[i]) },
	}
	return insertion{table: "attempts", count: len(rows), onConflict: "DO NOTHING", watch: watch, columns: []column{
		columnOf("delivery_id", rows, attemptRow.GetId),
		columnOf("number", rows, attemptRow.number),
		columnOf("delivered", rows, attemptRow.delivered),
		columnOf("attempt", rows, func(r attemptRow) []byte { return r.encoded }),
	}}
}
