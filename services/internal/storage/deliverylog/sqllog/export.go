package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Before it reads events, Export guesses their size from these.
const (
	guessedCompression  = 3
	guessedAttemptBytes = 1 << 10
)

// Export returns one entry for each event. If an event is missing, its entry has only the states of its deliveries.
func (l *Log) Export(ctx context.Context, afterRef string, maxBytes int) (entries []*hookferryv1.LogEntry, last string, _ error) {
	for size := 0; ; {
		refs, err := l.refsToExport(ctx, afterRef, maxBytes-size)
		if err != nil || len(refs) == 0 {
			return entries, "", err
		}
		chunk, err := l.exportEvents(ctx, refs)
		if err != nil {
			return nil, "", fmt.Errorf("export the log: %w", err)
		}
		for _, entry := range chunk {
			if size += proto.Size(entry); size > maxBytes && len(entries) > 0 {
				return entries, entries[len(entries)-1].GetEventRef(), nil
			}
			entries = append(entries, entry)
		}
		afterRef = refs[len(refs)-1]
	}
}

// refsToExport returns the next refs that probably fit, and at least one unless there are none.
func (l *Log) refsToExport(ctx context.Context, afterRef string, maxBytes int) ([]string, error) {
	events, err := l.eventsAfter(ctx, afterRef)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	var args sqldb.Arguments
	deliveryBytes := map[string]int64{}
	query := `SELECT d.event_ref, sum(d.attempt_count + 1), CAST(COALESCE(sum(CASE WHEN ` + isInline + ` THEN length(d.first_request)
			ELSE (SELECT sum(length(request)) FROM attempts WHERE delivery_id = d.id) END), 0) AS bigint)
		FROM deliveries d WHERE ` + l.ofEvents(&args, refsOf(events)) + ` GROUP BY d.event_ref`
	err = sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var ref string
		var states, requestBytes int64
		err := rows.Scan(&ref, &states, &requestBytes)
		deliveryBytes[ref] = states*guessedAttemptBytes + requestBytes*guessedCompression
		return err
	}, query, args...)
	count := 0
	for size := int64(0); count < len(events) && (count == 0 || size < int64(maxBytes)); count++ {
		size += events[count].storedBytes*guessedCompression + deliveryBytes[events[count].ref]
	}
	return refsOf(events[:count]), err
}

// eventsAfter lists the next events, with those that are known only from their deliveries.
func (l *Log) eventsAfter(ctx context.Context, afterRef string) (events []agedEvent, _ error) {
	complete := storage.AfterAllIDs
	for _, query := range []string{
		`SELECT ref, '', length(data) FROM events WHERE ref > $1 ORDER BY ref LIMIT $2`,
		`SELECT event_ref, '', 0 FROM deliveries WHERE event_ref > $1 ORDER BY event_ref LIMIT $2`,
	} {
		found, err := sqldb.QueryAll(ctx, l.db.Reader, scanAgedEvent, query, afterRef, sqldb.ChunkRows)
		if err != nil {
			return nil, err
		}
		if events = append(events, found...); len(found) == sqldb.ChunkRows {
			complete = min(complete, found[len(found)-1].ref)
		}
	}
	events = slices.DeleteFunc(events, func(e agedEvent) bool { return e.ref > complete })
	slices.SortStableFunc(events, func(a, b agedEvent) int { return strings.Compare(a.ref, b.ref) })
	return slices.CompactFunc(events, func(a, b agedEvent) bool { return a.ref == b.ref }), nil
}

func (l *Log) exportEvents(ctx context.Context, refs []string) (entries []*hookferryv1.LogEntry, _ error) {
	var args sqldb.Arguments
	byRef := map[string]*hookferryv1.LogEntry{}
	query := `SELECT ` + eventColumns + `, e.data FROM ` + l.dialect.list(&args, refs) + ` CROSS JOIN ` + l.dialect.lookUp("events", "e", "*", "e.ref = listed.value")
	err := sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var row eventRow
		var stored []byte
		if err := rows.Scan(append(row.fields(), &stored)...); err != nil {
			return err
		}
		event, removed, err := row.decode()
		if err == nil && !removed {
			event.Data, err = decompress(stored, nil)
		}
		byRef[row.ref] = &hookferryv1.LogEntry{EventRef: row.ref, Event: event}
		return err
	}, query, args...)
	if err == nil {
		err = l.exportDeliveries(ctx, refs, byRef)
	}
	for _, ref := range refs {
		if byRef[ref] != nil {
			entries = append(entries, byRef[ref])
		}
	}
	return entries, err
}

// exportDeliveries gives the entries each delivery's state, and one for each of its attempts. None of those can beat the delivery's own.
func (l *Log) exportDeliveries(ctx context.Context, refs []string, byRef map[string]*hookferryv1.LogEntry) error {
	var args sqldb.Arguments
	var deliveryIDs []string
	byID := map[string]*deliverylog.Delivery{}
	query := `SELECT ` + stateColumns + `, d.event_ref, d.replayed, d.tenant, d.event_type FROM deliveries d WHERE ` + l.ofEvents(&args, refs) + ` ORDER BY d.id || ''`
	err := sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var ref, tenant, eventType string
		var needsNoReplay bool
		state, err := scanState(rows, &ref, &needsNoReplay, &tenant, &eventType)
		if err != nil {
			return err
		}
		if byRef[ref] == nil {
			byRef[ref] = &hookferryv1.LogEntry{EventRef: ref, Event: &hookferryv1.Event{Tenant: tenant, Type: eventType}}
		}
		entry := byRef[ref]
		entry.Deliveries = append(entry.Deliveries, state)
		if needsNoReplay && state.GetReplayedBy() == "" && !state.GetTest() && state.GetReason() != delivery.Cancelled {
			// It was cancelled, and an attempt that was under way has ended since.
			cancelled := earlierState(state, delivery.Failed, 0)
			cancelled.Reason = delivery.Cancelled
			entry.Deliveries = append(entry.Deliveries, cancelled)
		}
		if !deliverylog.HasEvent(entry) {
			// A packed attempt cannot be read without its event.
			return nil
		}
		deliveryIDs = append(deliveryIDs, state.GetId())
		byID[state.GetId()] = &deliverylog.Delivery{State: state, EventRef: ref, Event: entry.GetEvent(), PayloadRemoved: len(entry.GetEvent().GetData()) == 0}
		return nil
	}, query, args...)
	for chunk := range slices.Chunk(deliveryIDs, sqldb.MaxInList) {
		if err != nil {
			break
		}
		err = l.eachAttempt(ctx, chunk, func(logged loggedAttempt) (err error) {
			d := byID[logged.deliveryID]
			state := d.State
			if state.GetAttempt() != nil || logged.number != state.GetAttemptCount() || logged.delivered != (state.GetStatus() == delivery.Delivered) {
				state = earlierState(state, delivery.Pending, logged.number)
				if logged.delivered {
					state.Status = delivery.Delivered
				}
				byRef[d.EventRef].Deliveries = append(byRef[d.EventRef].Deliveries, state)
			}
			state.Attempt, err = logged.decode(d)
			return err
		})
	}
	return err
}

func earlierState(of *hookferryv1.DeliveryState, status delivery.Status, attempts int32) *hookferryv1.DeliveryState {
	return &hookferryv1.DeliveryState{
		Id: of.GetId(), EndpointId: of.GetEndpointId(), Test: of.GetTest(), ReplayOf: of.GetReplayOf(), Status: status, AttemptCount: attempts,
	}
}
