package portal

import (
	"embed"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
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

// formatDuration writes a duration such as "5 min 10 s" or "5 d".
func formatDuration(d time.Duration) string {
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

// formatMillis writes a response time.
func formatMillis(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1\u00a0ms"
	case d < time.Second:
		return fmt.Sprintf("%d\u00a0ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f\u00a0s", d.Seconds())
}

// sentence capitalizes an error's text and ends it with a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
