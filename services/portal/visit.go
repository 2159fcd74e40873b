package portal

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// visit is one request. Its link, and nothing else, says whose data it may reach.
type visit struct {
	*portal
	ctx  context.Context
	w    http.ResponseWriter
	r    *http.Request
	link controldb.PortalLink
}

func (p *portal) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{portal: p, ctx: r.Context(), w: w, r: r}
}

// Frame is what surrounds every page.
type Frame struct {
	Title, Section string
	Brand          Brand
	// Tenant is empty without a session.
	Tenant   string
	Base     string
	ReadOnly bool
	Notice   string
	// HasCatalogue is set if there are event types to show to the tenant.
	HasCatalogue bool
}

// page is the data of a template.
type page interface{ framed() }

func (Frame) framed() {}

type link struct{ Text, Href string }

type problemPage struct {
	Frame
	Text string
	Way  link
}

// notices are what an action can have the next page say. A URL only chooses among them.
var notices = map[string]string{
	"created":       "Endpoint created. Verify its signature as shown below, then send a test.",
	"saved":         "Changes saved. They apply from the next attempt on.",
	"deleted":       "Endpoint deleted.",
	"enabled":       "Endpoint enabled.",
	"disabled":      "Endpoint disabled.",
	"paused":        "Endpoint paused.",
	"resumed":       "Endpoint resumed. What has waited is on its way.",
	"rotated":       "Rotated. Give your receiver the new one.",
	"overlap-ended": "The overlap has ended. Only the new one signs now.",
	"replayed":      "Replayed. This is the new delivery.",
}

func (v *visit) frame(title, section string) Frame {
	return Frame{
		Title: title, Section: section, Brand: v.Brand,
		Tenant: v.link.Tenant, Base: v.path(""), ReadOnly: v.link.ReadOnly, Notice: notices[v.query("done")],
		HasCatalogue: len(v.catalogue()) > 0,
	}
}

func (v *visit) path(rest string) string  { return Prefix + v.link.Tenant + rest }
func (v *visit) id() string               { return v.r.PathValue("id") }
func (v *visit) query(name string) string { return v.r.URL.Query().Get(name) }

// goTo ends an action, so that a reload does not repeat it.
func (v *visit) goTo(rest string) error {
	http.Redirect(v.w, v.r, v.path(rest), http.StatusSeeOther)
	return nil
}

func (v *visit) show(name string, data page) error {
	v.render(http.StatusOK, name, data)
	return nil
}

func (v *visit) render(status int, name string, data page) {
	var html bytes.Buffer
	if err := templates[name].Execute(&html, data); err != nil {
		v.Log.Error("cannot render a portal page", "page", name, "error", err)
		http.Error(v.w, "This page cannot be shown.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w)
}

func (v *visit) fail(err error) {
	if errors.Is(err, control.ErrNoLink) {
		v.askToLogIn()
	} else if errors.Is(err, errReadOnly) {
		v.showProblem(http.StatusForbidden, "This session is read-only", "Nothing was changed. Ask for a link that allows changes.")
	} else if missing, ok := errors.AsType[control.NotFoundError](err); ok {
		v.showProblem(http.StatusNotFound, "There is no such "+string(missing), "It may have been deleted, or be older than the log.")
	} else if conflict, ok := errors.AsType[control.ConflictError](err); ok {
		v.showProblem(http.StatusConflict, "That cannot be done now", sentence(conflict.Error()))
	} else if field, ok := errors.AsType[*control.FieldError](err); ok {
		v.showProblem(http.StatusUnprocessableEntity, "That request has a mistake", sentence(field.Error()))
	} else if _, ok := control.ReadTimeout(v.ctx); ok {
		v.Log.Warn("a read reached its time limit", "route", v.r.Pattern, "tenant", v.link.Tenant, "error", err)
		v.showProblem(http.StatusServiceUnavailable, "This page took too long", "Your webhooks are not affected. Narrow the filters, or try again in a moment.")
	} else if v.ctx.Err() == nil {
		v.Log.Error("a portal request failed", "route", v.r.Pattern, "error", err)
		v.showProblem(http.StatusServiceUnavailable, "Something is wrong on our side", "Your webhooks are safe. Try again in a moment.")
	}
}

func (v *visit) showProblem(status int, title, text string) {
	page := problemPage{Frame: v.frame(title, ""), Text: text}
	if v.link.Tenant != "" {
		page.Way = link{"Back to your endpoints", v.path("/")}
	}
	v.render(status, "problem", page)
}
