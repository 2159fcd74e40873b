package logmove

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// pageBytes is about all that the copy holds in memory.
	pageBytes = 8 << 20
	// maxClockLead is how far ahead of its arrival fan-out lets an event be dated, and a little more for this machine's clock.
	maxClockLead     = time.Hour + 10*time.Minute
	progressInterval = 10 * time.Second
)

// CopyOptions are the choices for Copy.
type CopyOptions struct {
	// Rate is the most events to copy in a second.
	Rate int
	// FromStart copies again what earlier runs have copied.
	FromStart bool
	// Merge accepts a ClickHouse database that already has deliveries.
	Merge bool
}

// Copy takes the move from wherever it is to where ClickHouse is read, and PostgreSQL is its mirror.
func (m Mover) Copy(ctx context.Context, options CopyOptions) error {
	location, err := m.Store.LogLocation.Read(ctx)
	if err != nil {
		return err
	}
	if location.Stage == controldb.InClickHouse {
		m.say("The log is in ClickHouse already.")
		return nil
	}
	if location.Stage, err = m.join(ctx, location.Stage, options.Merge); err != nil {
		return err
	}
	if options.FromStart {
		location.Copied = controldb.CopyProgress{}
	}
	if location.Stage == controldb.Copying || options.FromStart {
		if err := m.copyEvents(ctx, location, options.Rate); err != nil {
			return err
		}
		if err := m.copyCharts(ctx); err != nil {
			return err
		}
		if err := m.compare(ctx); err != nil {
			return err
		}
	}
	if location.Stage == controldb.Copying {
		if err := m.advance(ctx, controldb.Copying, controldb.Mirrored); err != nil {
			return err
		}
	}
	m.say("The log is now read from ClickHouse. PostgreSQL is still kept up to date, so hookferry log revert can go back without loss.")
	m.say("When you are satisfied, run hookferry log free. Until then, PostgreSQL's load and size stay as they were.")
	return nil
}

// copyEvents runs one query at a time, oldest events first.
func (m Mover) copyEvents(ctx context.Context, location controldb.Location, rate int) error {
	copied := location.Copied
	if copied.LastRef != "" {
		m.say("Going on after %s events.", humanize.Comma(copied.Events))
	}
	// Later events were written to both engines. Without this end, a copy that is slower than the traffic would never finish.
	end := ids.Ref.Floor(time.Now().Add(maxClockLead))
	for reported := (time.Time{}); copied.LastRef < end; {
		began := time.Now()
		events, last, err := m.copyPage(ctx, copied.LastRef)
		if err != nil {
			return err
		}
		if last == "" {
			// The next run would copy this page again, so it is not saved.
			copied.Events += events
			break
		}
		copied = controldb.CopyProgress{LastRef: last, Events: copied.Events + events}
		save := func(ctx context.Context) error { return m.Store.LogLocation.SaveProgress(ctx, location.Stage, copied) }
		if err := m.retry(ctx, "save the progress", save); err != nil {
			return err
		}
		if time.Since(reported) > progressInterval {
			reached, _ := ids.Ref.Time(last)
			m.say("Copied %s events, up to those of %s (%s).", humanize.Comma(copied.Events), reached.Format(time.RFC3339), humanize.Time(reached))
			reported = time.Now()
		}
		if !background.Sleep(ctx, time.Duration(events)*time.Second/time.Duration(rate)-time.Since(began)) {
			return ctx.Err()
		}
	}
	m.say("Copied all %s events.", humanize.Comma(copied.Events))
	return nil
}

func (m Mover) copyPage(ctx context.Context, after string) (events int64, last string, _ error) {
	from, to := m.Store.Engines()
	var entries []*hookferryv1.LogEntry
	err := m.retry(ctx, "read from PostgreSQL", func(ctx context.Context) (err error) {
		entries, last, err = from.Export(ctx, after, pageBytes)
		return err
	})
	if err == nil && len(entries) > 0 {
		err = m.retry(ctx, "write to ClickHouse", func(ctx context.Context) error { return to.Project(ctx, entries) })
	}
	for _, entry := range entries {
		if deliverylog.HasEvent(entry) {
			events++
		}
	}
	return events, last, err
}
