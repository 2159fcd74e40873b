package sqllog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Project writes all entries in one transaction.
func (l *Log) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	if len(entries) == 0 {
		return nil
	}
	format, err := l.currentFormat(ctx)
	if err != nil {
		return err
	}
	rows, err := rowsOf(entries, format)
	if err != nil {
		return err
	}
	if err := l.db.InsertAll(ctx, rows.write); err != nil {
		return err
	}
	// The log may have had these payloads before they were removed.
	return l.removePayloads(ctx, rows.removedRefs)
}

// projection is the rows of some entries. Each list is sorted by its key, so that concurrent writers lock rows in the same order.
type projection struct {
	refs, removedRefs []string
	events            []newEvent
	// states has each delivery's highest state.
	states []stateRow
	// firstAttempts is the deliveries whose first attempt delivered, and goes into their own row.
	firstAttempts []stateRow
	replayed      []stateRow
	attempts      []stateRow
	filterErrors  []*hookferryv1.DeliveryState
}

func rowsOf(entries []*hookferryv1.LogEntry, format *format) (p projection, err error) {
	encoder := attemptEncoder{format: format}
	withEvent := make([]*hookferryv1.LogEntry, 0, len(entries))
	p.refs, p.states, p.firstAttempts = make([]string, 0, len(entries)), make([]stateRow, 0, len(entries)), make([]stateRow, 0, len(entries))
	for _, entry := range entries {
		p.refs = append(p.refs, entry.GetEventRef())
		if deliverylog.HasEvent(entry) {
			withEvent = append(withEvent, entry)
			if len(entry.GetEvent().GetData()) == 0 {
				p.removedRefs = append(p.removedRefs, entry.GetEventRef())
			}
		}
		for _, state := range entry.GetDeliveries() {
			row := stateRow{DeliveryState: state, id: state.GetId(), entry: entry}
			if err := p.addState(row, &encoder); err != nil {
				return p, err
			}
		}
	}
	p.events = newEvents(withEvent, format)
	slices.Sort(p.refs)
	p.refs = slices.Compact(p.refs)
	p.states = sqldb.OnePerKey(p.states, byDeliveryID, func(a, b stateRow) int { return -byPrecedence(a, b) })
	p.firstAttempts = sqldb.OnePerKey(p.firstAttempts, byDeliveryID, nil)
	p.replayed = sqldb.OnePerKey(p.replayed, byDeliveryID, func(a, b stateRow) int { return -cmp.Compare(a.GetReplayedBy(), b.GetReplayedBy()) })
	p.attempts = sqldb.OnePerKey(p.attempts, func(a, b stateRow) int {
		return cmp.Or(byDeliveryID(a, b), cmp.Compare(a.number(), b.number()), cmp.Compare(a.delivered(), b.delivered()))
	}, nil)
	return p, nil
}

func (p *projection) addState(row stateRow, encoder *attemptEncoder) error {
	p.states = append(p.states, row)
	// Marking a cancelled delivery as replayed keeps recoveries from sending it.
	if row.GetReplayedBy() != "" || row.GetReason() == delivery.Cancelled {
		p.replayed = append(p.replayed, row)
	}
	if row.GetReason() == delivery.FilterError {
		p.filterErrors = append(p.filterErrors, row.DeliveryState)
	}
	if row.GetAttempt() == nil {
		return nil
	}
	stored, err := encoder.encode(row)
	if row.stored = &stored; err != nil {
		return fmt.Errorf("encode an attempt of %s: %w", row.GetId(), err)
	}
	if stored.isPacked() && row.number() == 1 && row.GetAttemptCount() == 1 && row.GetStatus() == delivery.Delivered {
		p.firstAttempts = append(p.firstAttempts, row)
	} else {
		p.attempts = append(p.attempts, row)
	}
	return nil
}

// otherStates leaves out the states that firstAttempts writes too.
func (p *projection) otherStates() []stateRow {
	return slices.DeleteFunc(slices.Clone(p.states), func(row stateRow) bool {
		i, found := slices.BinarySearchFunc(p.firstAttempts, row, byDeliveryID)
		return found && byPrecedence(row, p.firstAttempts[i]) == 0
	})
}

func (p *projection) write(insert sqldb.Inserter) error {
	// Only attempts that are new to their table are counted, so a repeated entry counts once.
	counts := totalsByRollup{}
	for _, state := range p.filterErrors {
		counts.addFilterError(state)
	}
	err := insert(insertEvents(p.events), insertKeys(p.events), insertStreams(p.states),
		upsertFirstAttempts(p.firstAttempts, counts.addAttempt), upsertStates(p.otherStates()), markReplayed(p.replayed),
		insertAttempts(p.attempts, counts.addAttempt), queueLate(p.refs))
	if err != nil {
		return err
	}
	return insert(counts.insertion())
}

// queueLate must follow the other writes: from then on, a sweep that it does not know of waits for the transaction.
func queueLate(refs []string) sqldb.Insertion {
	return sqldb.Insertion{Table: "events_late", Where: mayBeSwept("ref"), Columns: []sqldb.Column{
		sqldb.ColumnOf("ref", refs, func(ref string) string { return ref }),
	}}
}

func insertStreams(states []stateRow) sqldb.Insertion {
	// Streams are far fewer than states, so a map spares most of the sorting.
	distinct := map[[2]string]stateRow{}
	for _, state := range states {
		distinct[[2]string{state.GetEndpointId(), state.eventType()}] = state
	}
	rows := sqldb.OnePerKey(slices.Collect(maps.Values(distinct)), func(a, b stateRow) int {
		return cmp.Or(cmp.Compare(a.GetEndpointId(), b.GetEndpointId()), cmp.Compare(a.eventType(), b.eventType()))
	}, nil)
	return sqldb.Insertion{Table: "streams", OnConflict: "DO NOTHING", Columns: []sqldb.Column{
		sqldb.ColumnOf("tenant", rows, stateRow.tenant),
		sqldb.ColumnOf("endpoint_id", rows, stateRow.GetEndpointId),
		sqldb.ColumnOf("event_type", rows, stateRow.eventType),
	}}
}
