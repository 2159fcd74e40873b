package web

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Charts show the attempts of a window of time.
type Charts struct {
	Window  Window
	Windows []Window
	// Zone names the time zone whose days the columns follow. It is empty if they are hours or minutes.
	Zone  string
	Total deliverylog.Totals
	// Attempts and Speed have one column for each period.
	Attempts, Speed chart
}

// chart is drawn in a box that is one unit wide for each column, and 100 high.
type chart struct {
	Label       string
	Top, Middle string
	Columns     []column
	Ticks       []time.Time
	ByDay       bool
}

type column struct {
	X     int
	Start time.Time
	Text  string
	Bars  []bar
}

type bar struct {
	Tone      string
	Y, Height float64
}

func (c Charts) SuccessRate() string { return SuccessRate(c.Total) }
func (c Charts) Mean() time.Duration { return mean(c.Total) }

func mean(totals deliverylog.Totals) time.Duration {
	return totals.Duration / time.Duration(max(totals.Attempts(), 1))
}

// History returns the totals of the periods that begin at starts, added up from the log's totals of length span.
type History func(span time.Duration, starts []time.Time) ([]control.Period, error)

// NewCharts draws the window and zone that the query names. With an error, the charts have only their windows.
func NewCharts(query url.Values, history History) (Charts, error) {
	chosen := windows[max(slices.IndexFunc(windows, func(w Window) bool { return w.Name == query.Get("window") }), 0)]
	zone := time.UTC
	if chosen.followsDays() {
		zone = zoneNamed(query.Get("zone"))
	}
	periods, err := history(chosen.span(), chosen.starts(time.Now().In(zone)))
	if err != nil {
		return Charts{Window: chosen, Windows: windows}, err
	}
	c := Charts{Window: chosen, Windows: windows, Attempts: attemptsChart(periods), Speed: speedChart(periods)}
	if chosen.followsDays() {
		c.Zone = zone.String()
	}
	for _, period := range periods {
		c.Total = c.Total.Plus(period.Totals)
	}
	c.Attempts.Label = fmt.Sprintf("Attempts in the last %s: %d delivered, %d failed", chosen.Name, c.Total.Delivered, c.Total.Failed)
	c.Speed.Label = fmt.Sprintf("Response time in the last %s: %s on average", chosen.Name, Millis(c.Mean()))
	return c, nil
}

func attemptsChart(periods []control.Period) chart {
	top := axisMax(periods, deliverylog.Totals.Attempts)
	return newChart(periods, humanize.Comma(top), humanize.Comma(top/2), func(t deliverylog.Totals) (string, []bar) {
		good, bad := barHeight(t.Delivered, top), barHeight(t.Failed, top)
		return fmt.Sprintf("%s delivered, %s failed", humanize.Comma(t.Delivered), humanize.Comma(t.Failed)),
			[]bar{{"good", 100 - good, good}, {"bad", 100 - good - bad, bad}}
	})
}

func speedChart(periods []control.Period) chart {
	top := time.Duration(axisMax(periods, func(t deliverylog.Totals) int64 { return mean(t).Milliseconds() + 1 })) * time.Millisecond
	return newChart(periods, Millis(top), Millis(top/2), func(t deliverylog.Totals) (string, []bar) {
		if t.Attempts() == 0 {
			return "no attempts", nil
		}
		height := barHeight(int64(max(mean(t), 1)), int64(top))
		return fmt.Sprintf("%s on average, %s at most", Millis(mean(t)), Millis(t.MaxDuration)), []bar{{"brand", 100 - height, height}}
	})
}

func newChart(periods []control.Period, top, middle string, draw func(deliverylog.Totals) (string, []bar)) chart {
	first, last := periods[0].Start, periods[len(periods)-1].Start
	c := chart{Top: top, Middle: middle, Ticks: []time.Time{first, periods[len(periods)/2].Start, last}, ByDay: last.Sub(first) > 24*time.Hour}
	for x, period := range periods {
		text, bars := draw(period.Totals)
		c.Columns = append(c.Columns, column{X: x, Start: period.Start, Text: text, Bars: bars})
	}
	return c
}

// axisMax returns the top of the y axis: an even, round number at or above every period's value.
func axisMax(periods []control.Period, value func(deliverylog.Totals) int64) int64 {
	var highest int64
	for _, period := range periods {
		highest = max(highest, value(period.Totals))
	}
	for scale := int64(1); ; scale *= 10 {
		for _, digits := range []int64{2, 4, 6, 8, 10} {
			if digits*scale >= highest {
				return digits * scale
			}
		}
	}
}

// barHeight is at least 1 unless the value is 0, so that one failure among thousands is still visible.
func barHeight(value, top int64) float64 {
	if value == 0 {
		return 0
	}
	return max(math.Round(100*float64(value)/float64(top)), 1)
}
