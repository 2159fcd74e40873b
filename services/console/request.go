package console

import (
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/web"
)

// request is one HTTP request to the console.
type request struct {
	*console
	ctx context.Context
	w   http.ResponseWriter
	r   *http.Request
	// visitor has no scopes without a session.
	visitor control.Principal
}

func (c *console) newRequest(w http.ResponseWriter, r *http.Request) *request {
	return &request{console: c, ctx: r.Context(), w: w, r: r}
}

// Layout is the data of layout.html, which surrounds every page.
type Layout struct {
	Title, Section string
	Visitor        control.Principal
	Notice         string
	// Query is what the search box holds.
	Query string
}

func (l Layout) SignedIn() bool   { return l.Visitor.May(control.ScopeRead) }
func (l Layout) MaySupport() bool { return l.Visitor.May(control.ScopeSupport) }
func (l Layout) MayAdmin() bool   { return l.Visitor.May(control.ScopeAdmin) }

// Scope is the visitor's widest.
func (l Layout) Scope() control.Scope {
	switch {
	case l.MayAdmin():
		return control.ScopeAdmin
	case l.MaySupport():
		return control.ScopeSupport
	}
	return control.ScopeRead
}

// page is the data of a template: any struct that embeds Layout.
type page interface{ isPage() }

func (Layout) isPage() {}

func (req *request) layout(title, section string) Layout {
	return Layout{Title: title, Section: section, Visitor: req.visitor}
}

// notices are the messages that a page shows after an action. The URL's done parameter only selects one, so it cannot inject text.
type notices map[string]string

func (req *request) layoutAfter(actions notices, title, section string) Layout {
	layout := req.layout(title, section)
	layout.Notice = actions[req.query("done")]
	return layout
}

func (req *request) tenant() string           { return req.r.PathValue("tenant") }
func (req *request) id() string               { return req.r.PathValue("id") }
func (req *request) query(name string) string { return req.r.URL.Query().Get(name) }
func (req *request) form(name string) string  { return req.r.PostForm.Get(name) }

func (req *request) page() storage.Page {
	return storage.Page{Before: req.query("cursor"), Limit: web.PageRows}
}
func (req *request) pager(next string) web.Pager { return web.NewPager(req.r.URL, next) }

// redirect ends a POST by sending the browser to a path below /console, so that a reload does not repeat the action.
func (req *request) redirect(path string) error {
	http.Redirect(req.w, req.r, base+path, http.StatusSeeOther)
	return nil
}

func (req *request) show(name string, data page) error { return req.render(http.StatusOK, name, data) }

func (req *request) render(status int, name string, data page) error {
	site.Render(req.w, status, name, data, req.Log)
	return nil
}
