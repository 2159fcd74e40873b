package sqllog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Payloads expire in a sweep that passes each event once, and remembers in events_sweeps how far it got. Whatever changes an event after
// it may have been passed, such as its late arrival or the end of a pending delivery, queues it in events_late for another look.

// otherTypes stands for the event types that have no sweep of their own.
const otherTypes = ""

// sweep is a row of events_sweeps.
type sweep struct{ eventType, due, swept string }

// sweeps has them by event type. It always has otherTypes.
type sweeps map[string]sweep

func (s sweeps) of(eventType string) sweep {
	if own, ok := s[eventType]; ok {
		return own
	}
	return s[otherTypes]
}

// agedEvent is an event whose payload may be due.
type agedEvent struct {
	ref, eventType string
	storedBytes    int64
}

func scanAgedEvent(rows *sql.Rows) (e agedEvent, err error) {
	err = rows.Scan(&e.ref, &e.eventType, &e.storedBytes)
	return e, err
}

// ExpirePayloads does nothing while another process is at it. On PostgreSQL it also gives back the disk that the payloads took.
func (l *Log) ExpirePayloads(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) error {
	if keep.Default == 0 && len(keep.ByType) == 0 {
		return nil
	}
	err := l.dialect.alone(ctx, sqldb.PayloadsLock, func(ctx context.Context) error {
		all, err := l.announceSweeps(ctx, now, keep)
		if err != nil {
			return err
		}
		if err := errors.Join(l.sweepAll(ctx, all), l.expireLate(ctx, all)); err != nil {
			return err
		}
		return l.dialect.shrinkEvents(ctx, now, all)
	})
	if err != nil {
		return fmt.Errorf("expire payloads: %w", err)
	}
	return nil
}

// announceSweeps stores what is due now. It returns once every writer either knows that, or has finished.
func (l *Log) announceSweeps(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) (sweeps, error) {
	stored, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanFields(func(s *sweep) []any { return []any{&s.eventType, &s.swept} }),
		`SELECT event_type, swept FROM events_sweeps`)
	if err != nil {
		return nil, err
	}
	all := sweeps{otherTypes: {}}
	for _, s := range stored {
		all[s.eventType] = s
	}
	for eventType := range keep.ByType {
		all[eventType] = sweep{eventType: eventType, swept: all.of(eventType).swept}
	}
	for eventType, s := range all {
		if kept := keep.Of(eventType); kept > 0 {
			s.due = ids.Ref.Floor(now.Add(-kept))
		}
		// A longer retention moves the sweep back, because expireLate forgets the events that are not due.
		s.swept = min(s.swept, s.due)
		all[eventType] = s
	}
	if err := l.saveSweeps(ctx, slices.Collect(maps.Values(all))); err != nil {
		return nil, err
	}
	return all, l.dialect.awaitWriters(ctx, "deliveries", "events")
}

func (l *Log) saveSweeps(ctx context.Context, rows []sweep) error {
	return l.db.Insert(ctx, sqldb.Insertion{
		Table: "events_sweeps", OnConflict: "(event_type) DO UPDATE SET due = excluded.due, swept = excluded.swept",
		Columns: []sqldb.Column{
			sqldb.ColumnOf("event_type", rows, func(s sweep) string { return s.eventType }),
			sqldb.ColumnOf("due", rows, func(s sweep) string { return s.due }),
			sqldb.ColumnOf("swept", rows, func(s sweep) string { return s.swept }),
		},
	})
}

// sweepAll sweeps together the types that are at the same place and have the same retention. The groups take turns, and stop after
// sweepTime, so that one with a month to catch up does not hold back the others.
func (l *Log) sweepAll(ctx context.Context, all sweeps) error {
	for began := time.Now(); time.Since(began) < sweepTime; {
		groups := map[[2]string][]sweep{}
		for _, s := range all {
			if span := [2]string{s.swept, s.due}; s.swept < s.due {
				groups[span] = append(groups[span], s)
			}
		}
		if len(groups) == 0 {
			break
		}
		for _, group := range groups {
			if err := l.sweepChunk(ctx, all, group); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweepTime leaves room, within the minute between calls, for the late events and for shrinking.
const sweepTime = 40 * time.Second

// sweepChunk moves a group of sweeps past the next events.
func (l *Log) sweepChunk(ctx context.Context, all sweeps, group []sweep) error {
	swept, due := group[0].swept, group[0].due
	events, err := sqldb.QueryAll(ctx, l.db.Reader, scanAgedEvent,
		`SELECT ref, event_type, length(data) FROM events WHERE ref >= $1 AND ref < $2 ORDER BY ref LIMIT (SELECT 0 + $3)`, swept, due, sqldb.ChunkRows+1)
	if err != nil {
		return err
	}
	reached := due
	if len(events) > sqldb.ChunkRows {
		events, reached = events[:sqldb.ChunkRows], events[sqldb.ChunkRows].ref
	}
	err = l.expireUnlessPending(ctx, slices.DeleteFunc(events, func(e agedEvent) bool {
		s := all.of(e.eventType)
		return e.storedBytes == 0 || s.swept != swept || s.due != due
	}))
	if err != nil {
		return err
	}
	for i := range group {
		group[i].swept = reached
		all[group[i].eventType] = group[i]
	}
	return l.saveSweeps(ctx, group)
}

// expireLate works off what is in the queue now.
func (l *Log) expireLate(ctx context.Context, all sweeps) error {
	type queued struct {
		id  int64
		ref string
	}
	last, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64], `SELECT COALESCE(max(id), 0) FROM events_late`)
	for after := int64(0); err == nil && after < last; {
		var chunk []queued
		chunk, err = sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanFields(func(q *queued) []any { return []any{&q.id, &q.ref} }),
			`SELECT id, ref FROM events_late WHERE id > $1 ORDER BY id LIMIT $2`, after, sqldb.MaxInList)
		if err != nil || len(chunk) == 0 {
			break
		}
		// The rows are deleted by their ids. Others may appear between them, when an earlier transaction commits.
		var refs, placeholders []string
		var args sqldb.Arguments
		for _, q := range chunk {
			after, refs, placeholders = q.id, append(refs, q.ref), append(placeholders, args.Bind(q.id))
		}
		if err = l.expireIfDue(ctx, all, refs); err == nil {
			err = sqldb.Exec(ctx, l.db.Writer, `DELETE FROM events_late WHERE id IN (`+strings.Join(placeholders, ", ")+`)`, args...)
		}
	}
	return err
}

// expireIfDue also takes the events that have no payload, since an attempt with a body may have come late.
func (l *Log) expireIfDue(ctx context.Context, all sweeps, refs []string) error {
	var args sqldb.Arguments
	query := `SELECT ref, event_type, length(data) FROM events WHERE ref IN (` + args.BindAll(refs) + `)`
	events, err := sqldb.QueryAll(ctx, l.db.Reader, scanAgedEvent, query, args...)
	if err != nil {
		return err
	}
	return l.expireUnlessPending(ctx, slices.DeleteFunc(events, func(e agedEvent) bool { return e.ref >= all.of(e.eventType).due }))
}

func (l *Log) expireUnlessPending(ctx context.Context, events []agedEvent) error {
	var removed []agedEvent
	for chunk := range slices.Chunk(events, sqldb.MaxInList) {
		affected, err := l.affectedDeliveries(ctx, refsOf(chunk))
		if err != nil {
			return err
		}
		pending := map[string]bool{}
		for _, d := range affected {
			pending[d.ref] = pending[d.ref] || d.pending
		}
		chunk = slices.DeleteFunc(chunk, func(e agedEvent) bool { return pending[e.ref] })
		if err := l.strip(ctx, refsOf(chunk), slices.DeleteFunc(affected, func(d affectedDelivery) bool { return pending[d.ref] })); err != nil {
			return err
		}
		removed = append(removed, chunk...)
	}
	return l.dialect.noteUnused(ctx, removed)
}

func refsOf(events []agedEvent) []string {
	refs := make([]string, len(events))
	for i, e := range events {
		refs[i] = e.ref
	}
	return refs
}

// mayBeSwept is the condition that a sweep may have passed a ref. It is never true unless payloads have a retention.
func mayBeSwept(ref string) string { return ref + ` < (SELECT max(due) FROM events_sweeps)` }

// forgetLate removes the expired events from the queue, which nothing works off once the retention of payloads is turned off.
func (l *Log) forgetLate(ctx context.Context, cutoff time.Time) error {
	return sqldb.Exec(ctx, l.db.Writer, `DELETE FROM events_late WHERE ref < $1
		AND (SELECT 1 FROM events WHERE events.ref = events_late.ref) IS NULL`, ids.Ref.Floor(cutoff))
}
