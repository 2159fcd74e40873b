package sqllog

import (
	"cmp"
	"context"
	"database/sql"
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
	rows := rowsOf(entries, format)
	if rows.earlierNames, err = l.namesOf(ctx, rows.earlierRefs()); err != nil {
		return fmt.Errorf("read the events of attempts: %w", err)
	}
	if err := l.db.InsertAll(ctx, rows.write); err != nil {
		return err
	}
	// The log may have had these payloads before they were removed.
	return l.removePayloads(ctx, rows.removedRefs)
}

// namesOf returns, by ref, the names of those events that the log has.
func (l *Log) namesOf(ctx context.Context, refs []string) (map[string]eventName, error) {
	names := make(map[string]eventName, len(refs))
	if len(refs) == 0 {
		return names, nil
	}
	var args sqldb.Arguments
	const columns = "e.ref, e.tenant, e.event_id, e.event_type"
	query := `SELECT ` + columns + ` FROM ` + l.dialect.list(&args, refs) + ` CROSS JOIN ` + l.dialect.lookUp("events", "e", columns, "e.ref = listed.value")
	return names, sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var p publication
		err := rows.Scan(&p.ref, &p.tenant, &p.id, &p.eventType)
		names[p.ref] = p.eventName
		return err
	}, query, args...)
}

// projection is the rows of some entries. Each list is sorted by its key, so that concurrent writers lock rows in the same order.
type projection struct {
	format            *format
	refs, removedRefs []string
	events            []newEvent
	// earlierNames has the stored names of earlierRefs.
	earlierNames map[string]eventName
	// states has each delivery's highest state.
	states []stateRow
	// firstAttempts is the deliveries whose first attempt delivered, and goes into their own row.
	firstAttempts []stateRow
	replayed      []stateRow
	withErrors    []stateRow
	attempts      []stateRow
	filterErrors  []*hookferryv1.DeliveryState
}

func rowsOf(entries []*hookferryv1.LogEntry, format *format) projection {
	p := projection{format: format}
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
			p.addState(stateRow{DeliveryState: state, id: state.GetId(), entry: entry})
		}
	}
	p.events = newEvents(withEvent, format)
	slices.Sort(p.refs)
	p.refs = slices.Compact(p.refs)
	p.states = sqldb.OnePerKey(p.states, byDeliveryID, func(a, b stateRow) int { return -byPrecedence(a, b) })
	p.firstAttempts = sqldb.OnePerKey(p.firstAttempts, byDeliveryID, nil)
	p.replayed = sqldb.OnePerKey(p.replayed, byDeliveryID, func(a, b stateRow) int { return -cmp.Compare(a.GetReplayedBy(), b.GetReplayedBy()) })
	p.withErrors = sqldb.OnePerKey(p.withErrors, byDeliveryID, func(a, b stateRow) int { return -cmp.Compare(a.GetError(), b.GetError()) })
	p.attempts = sqldb.OnePerKey(p.attempts, func(a, b stateRow) int {
		return cmp.Or(byDeliveryID(a, b), cmp.Compare(a.number(), b.number()), cmp.Compare(a.delivered(), b.delivered()))
	}, nil)
	return p
}

func (p *projection) addState(row stateRow) {
	p.states = append(p.states, row)
	// Marking a cancelled delivery as replayed keeps recoveries from sending it.
	if row.GetReplayedBy() != "" || row.GetReason() == delivery.Cancelled {
		p.replayed = append(p.replayed, row)
	}
	if row.GetError() != "" {
		p.withErrors = append(p.withErrors, row)
	}
	if delivery.IsExpressionError(row.GetReason()) && !row.GetTest() {
		p.filterErrors = append(p.filterErrors, row.DeliveryState)
	}
	if row.GetAttempt() == nil {
		return
	}
	if row.id >= p.format.firstDelivery && row.number() == 1 && row.GetAttemptCount() == 1 && row.GetStatus() == delivery.Delivered {
		p.firstAttempts = append(p.firstAttempts, row)
	} else {
		p.attempts = append(p.attempts, row)
	}
}

// earlierRefs lists the events that have a packed attempt among the entries, but do not come with them.
func (p *projection) earlierRefs() (refs []string) {
	for _, row := range slices.Concat(p.firstAttempts, p.attempts) {
		ref := row.entry.GetEventRef()
		_, comes := slices.BinarySearchFunc(p.events, ref, func(e newEvent, ref string) int { return cmp.Compare(e.ref, ref) })
		if !comes && row.id >= p.format.firstDelivery {
			refs = append(refs, ref)
		}
	}
	slices.Sort(refs)
	return slices.Compact(refs)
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
	// A transaction that is run again must not count on the events that its first run wrote.
	encoder := attemptEncoder{format: p.format, names: make(map[string]eventName, len(p.events)+len(p.earlierNames))}
	maps.Copy(encoder.names, p.earlierNames)
	if err := insert(insertEvents(p.events, encoder.names)); err != nil {
		return err
	}
	if err := encoder.encodeAll(p.firstAttempts, p.attempts); err != nil {
		return err
	}
	err := insert(insertKeys(p.events), insertStreams(p.states),
		upsertFirstAttempts(p.firstAttempts, counts.addAttempt), upsertStates(p.otherStates()), markReplayed(p.replayed), addErrors(p.withErrors),
		insertAttempts(p.attempts, counts.addAttempt), queueLate(p.refs))
	if err != nil {
		return err
	}
	counts.addTotals()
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
