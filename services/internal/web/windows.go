package web

import (
	"slices"
	"time"
	_ "time/tzdata" // Browsers name zones that the host may not have.
)

// Window is a time range that the charts can show.
type Window struct {
	Name, Label string
	period      time.Duration
	periods     int
}

var windows = []Window{
	{"hour", "Hour", time.Minute, 60},
	{"day", "Day", time.Hour, 24},
	{"week", "Week", 6 * time.Hour, 28},
	{"month", "Month", 24 * time.Hour, 30},
}

// span is the length of the log's totals that a period adds up.
func (w Window) span() time.Duration { return min(w.period, time.Hour) }

func (w Window) followsDays() bool { return w.period > time.Hour }

// starts returns when each period begins, oldest first. Periods follow the clock in now's zone, so a day may have 23 or 25 hours.
// Where the zone's offset is not whole hours, a day begins with the first of the log's hours that begins in it.
func (w Window) starts(now time.Time) []time.Time {
	starts := make([]time.Time, 0, w.periods)
	for at := now.Truncate(w.span()); len(starts) < w.periods; at = at.Add(-w.span()) {
		if !w.periodOf(at).Equal(w.periodOf(at.Add(-w.span()))) {
			starts = append(starts, at)
		}
	}
	slices.Reverse(starts)
	return starts
}

// periodOf is the same for all times in one period.
func (w Window) periodOf(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.Add(time.Duration(offset) * time.Second).Truncate(w.period)
}

// zoneNamed returns UTC for a name that is not a zone's.
func zoneNamed(name string) *time.Location {
	if zone, err := time.LoadLocation(name); err == nil && zone != time.Local {
		return zone
	}
	return time.UTC
}
