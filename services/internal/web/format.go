<<<<<<< Updated upstream
package portal

import (
	"embed"
	"fmt"
	"html/template"
	"strings"
	"sync"
=======
package web

import (
	"fmt"
	"html/template"
	"math"
	"strings"
>>>>>>> Stashed changes
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
<<<<<<< Updated upstream
)

//go:embed templates assets snippets
var files embed.FS

// templates holds each page with the layout and the shared parts. Only a process that serves a page pays for parsing them.
var templates = sync.OnceValue(func() map[string]*template.Template {
	return parsePages("endpoints", "endpoint", "setup", "form", "delete", "deliveries", "delivery", "event_types", "event_type", "problem",
		"curl", "disable", "enter", "troubleshooting", "preview", "version", "waiting_keys", "give_up")
})

func parsePages(names ...string) map[string]*template.Template {
	functions := template.FuncMap{
		"asset":    assetURL,
		"comma":    humanize.Comma,
		"bytes":    func(size int) string { return humanize.IBytes(uint64(max(size, 0))) },
		"span":     formatDuration,
		"millis":   formatMillis,
		"time":     timeTag("time"),
		"instant":  timeTag("instant"),
		"clock":    timeTag("clock"),
		"date":     timeTag("date"),
		"ahead":    timeTag("ahead"),
		"sentence": sentence,
		"iso":      formatISO,
	}
	pages := map[string]*template.Template{}
	for _, name := range names {
		pages[name] = template.Must(template.New("layout.html").Funcs(functions).
			ParseFS(files, "templates/layout.html", "templates/parts/*.html", "templates/"+name+".html"))
	}
	return pages
}

=======

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

>>>>>>> Stashed changes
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

<<<<<<< Updated upstream
// formatDuration writes a duration such as "5 min 10 s" or "5 d".
func formatDuration(d time.Duration) string {
=======
// Duration writes a duration such as "5 min 10 s" or "5 d".
func Duration(d time.Duration) string {
>>>>>>> Stashed changes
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

<<<<<<< Updated upstream
// formatMillis writes a response time.
func formatMillis(d time.Duration) string {
=======
// Millis writes a response time.
func Millis(d time.Duration) string {
>>>>>>> Stashed changes
	switch {
	case d < time.Millisecond:
		return "<1\u00a0ms"
	case d < time.Second:
		return fmt.Sprintf("%d\u00a0ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f\u00a0s", d.Seconds())
}

<<<<<<< Updated upstream
// sentence capitalizes an error's text and ends it with a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
=======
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
>>>>>>> Stashed changes
