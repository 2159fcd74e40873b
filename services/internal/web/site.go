// Package web has what the portal and the console share: styles, script, template parts, charts and security headers.
package web

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
)

//go:embed assets parts problem.html
var shared embed.FS

// Site is a set of pages with one layout.
type Site struct {
	// Name names its stylesheet and its script.
	Name         string
	AssetsPrefix string
	// Files has templates/layout.html, a template for each page beside it, templates/parts, and the site's own styles and scripts in assets.
	Files fs.FS

	parse sync.Once
	pages map[string]*template.Template
}

// Render writes a page. Every site has the page "problem", whose data has a Failure.
func (s *Site) Render(w http.ResponseWriter, status int, page string, data any, log *slog.Logger) {
	// Only a process that serves a page pays for parsing.
	s.parse.Do(s.parsePages)
	var html bytes.Buffer
	if err := s.pages[page].Execute(&html, data); err != nil {
		log.Error("cannot render a page", "site", s.Name, "page", page, "error", err)
		http.Error(w, "This page cannot be shown.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
}

func (s *Site) parsePages() {
	layout := template.Must(template.New("layout.html").Funcs(s.functions()).ParseFS(shared, "parts/*.html"))
	template.Must(layout.ParseFS(s.Files, "templates/layout.html", "templates/parts/*.html"))
	withLayout := func(files fs.FS, name string) *template.Template {
		return template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	s.pages = map[string]*template.Template{"problem": withLayout(shared, "problem.html")}
	for _, name := range glob(s.Files, "templates/*.html") {
		if page := strings.TrimSuffix(path.Base(name), ".html"); page != "layout" {
			s.pages[page] = withLayout(s.Files, name)
		}
	}
}

func (s *Site) functions() template.FuncMap {
	return template.FuncMap{
		"asset":    func(name string) string { return s.AssetsPrefix + name },
		"comma":    humanize.Comma,
		"count":    Count[int64],
		"int64":    func(n int) int64 { return int64(n) },
		"bytes":    func(size int) string { return humanize.IBytes(uint64(max(size, 0))) },
		"span":     Duration,
		"millis":   Millis,
		"time":     timeTag("time"),
		"instant":  timeTag("instant"),
		"clock":    timeTag("clock"),
		"date":     timeTag("date"),
		"ahead":    timeTag("ahead"),
		"sentence": Sentence,
		"iso":      formatISO,
	}
}

// MustRead returns one of the site's files.
func (s *Site) MustRead(name string) []byte { return join(s.Files, name) }

// join and glob take only names that the code gives, of embedded files.
func join(files fs.FS, names ...string) (all []byte) {
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			panic(err)
		}
		all = append(all, content...)
	}
	return all
}

func glob(files fs.FS, pattern string) []string {
	names, _ := fs.Glob(files, pattern)
	return names
}
