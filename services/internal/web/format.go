package web

import (
	"fmt"
	"html/template"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// timeTag writes a time in UTC. The page's script rewrites it, in the given style, in the viewer's zone.
func timeTag(style string) func(time.Time) template.HTML {
	return func(t time.Time) template.HTML {
		return template.HTML(fmt.Sprintf(`<time datetime="%s" data-style="%s">%s</time>`, formatISO(t), style, t.UTC().Format("Jan 2, 15:04:05 UTC")))
	}
}

func formatISO(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}

// Duration writes a duration such as "5 min 10 s" or "5 d".
func Duration(d time.Duration) string {
	var parts []string
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "min"}, {time.Second, "s"}, {time.Millisecond, "ms"}} {
		if d >= unit.size {
			parts, d = append(parts, fmt.Sprintf("%d\u00a0%s", d/unit.size, unit.name)), d%unit.size
		}
	}
	return strings.Join(parts, " ")
}

// Millis writes a response time.
func Millis(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1\u00a0ms"
	case d < time.Second:
		return fmt.Sprintf("%d\u00a0ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f\u00a0s", d.Seconds())
}

// Sentence capitalizes an error's text and ends it with a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// SuccessRate rounds down, so that 100% means no failure at all.
func SuccessRate(totals deliverylog.Totals) string {
	if totals.Attempts() == 0 {
		return "–"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*float64(totals.Delivered)/float64(totals.Attempts()))/10)
}

// Count writes a number with its noun, such as "1 delivery" or "1,200 deliveries".
func Count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}
