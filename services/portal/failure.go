package portal

import (
	"errors"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// failure is why a request was not carried out. The script shows it on the page that sent the request.
type failure struct {
	status      int
	Title, Text string
	Action      link
}

type link struct {
	Text, Href string
	NewTab     bool
}

type problemPage struct {
	Layout
	Failure failure
}

func (req *request) fail(err error) {
	// The content security policy forbids redirecting a form post to another site, so a post gets a page with a link.
	if errors.Is(err, control.ErrNoLink) && req.LoginURL != nil && req.r.Method == http.MethodGet {
		http.Redirect(req.w, req.r, req.LoginURL.String(), http.StatusSeeOther)
		return
	}
	if f, visitorWaits := req.explain(err); visitorWaits && req.postsSettings() {
		req.giveFormBack(f)
	} else if visitorWaits {
		req.showFailure(f)
	}
}

func (req *request) explain(err error) (f failure, visitorWaits bool) {
	if errors.Is(err, control.ErrNoLink) {
		f = req.needsNewLink("Your link has expired", "")
	} else if errors.Is(err, errChangedLink) {
		f = req.needsNewLink("This link was changed on its way here", "Its # was replaced, as some mail filters do. ")
	} else if errors.Is(err, errReadOnly) {
		f = newFailure(http.StatusForbidden, "This session is read-only", "Nothing was changed. Ask for a link that allows changes.")
	} else if missing, ok := errors.AsType[control.NotFoundError](err); ok {
		f = newFailure(http.StatusNotFound, "There is no such "+string(missing), whyMissing[missing])
	} else if errors.Is(err, control.ErrPayloadRemoved) {
		f = newFailure(http.StatusConflict, "The payload has been removed", "So this event cannot be sent again, or copied as a command.")
	} else if conflict, ok := errors.AsType[control.ConflictError](err); ok {
		f = newFailure(http.StatusConflict, "That cannot be done now", sentence(conflict.Error()))
	} else if _, ok := errors.AsType[*control.StaleError](err); ok {
		f = newFailure(http.StatusConflict, "The endpoint has changed since this page showed it", "So nothing was done. Look at it again first.")
	} else if field, ok := errors.AsType[*control.FieldError](err); ok {
		f = newFailure(http.StatusUnprocessableEntity, "That request has a mistake", sentence(field.Error()))
	} else if errors.Is(err, control.ErrTooManyPreviews) {
		f = newFailure(http.StatusTooManyRequests, "There were too many previews at once", "Try again in a moment.")
	} else if errors.Is(err, deliverylog.ErrUnavailable) {
		req.Log.Warn("a portal request needs the delivery log", "route", req.r.Pattern, "error", err)
		f = newFailure(http.StatusServiceUnavailable, "The delivery log is unavailable",
			"Webhooks are still being sent, and will be listed once it is back. You can still manage your endpoints.")
	} else if _, ok := control.ReadTimeout(req.ctx); ok {
		req.Log.Warn("a read reached its time limit", "route", req.r.Pattern, "tenant", req.link.Tenant, "error", err)
		f = newFailure(http.StatusServiceUnavailable, "This page took too long", "Your webhooks are not affected. Narrow the filters, or try again in a moment.")
	} else if req.ctx.Err() == nil {
		req.Log.Error("a portal request failed", "route", req.r.Pattern, "error", err)
		f = newFailure(http.StatusServiceUnavailable, "Something is wrong on our side", "Your webhooks are safe. Try again in a moment.")
	}
	return f, f.status != 0
}

func (req *request) needsNewLink(title, cause string) failure {
	f := newFailure(http.StatusUnauthorized, title, cause+"Open the portal again from where you got the link.")
	if req.LoginURL != nil {
		f.Text, f.Action = cause+"Sign in again to go on.", link{Text: "Sign in", Href: req.LoginURL.String()}
	}
	return f
}

var whyMissing = map[control.NotFoundError]string{
	"endpoint": "It may have been deleted.",
	"delivery": "It may be older than the log.",
}

func newFailure(status int, title, text string) failure {
	return failure{status: status, Title: title, Text: text}
}

func (req *request) showFailure(f failure) {
	if req.link.Tenant != "" {
		f.Action = link{Text: "Back to your endpoints", Href: req.path("/")}
	}
	req.render(f.status, "problem", problemPage{Layout: req.layout(f.Title, ""), Failure: f})
}

// mistakes has a message for each field of a form that is wrong. A message's further lines are a value to show below it.
type mistakes map[string]string

// add takes the mistakes that err reports, and keeps a field's first. It returns false for an error of another kind.
func (m mistakes) add(err error) bool {
	found := control.Mistakes(err)
	for _, mistake := range found {
		if field := fieldFor(mistake.Field); m[field] == "" {
			m[field] = sentence(causeAt(field, mistake.Cause))
		}
	}
	return err == nil || found != nil
}

// fieldMistake is the data of the templates "invalid" and "mistake".
type fieldMistake struct{ Field, Text, Value string }

// At returns nil for a field that is right.
func (m mistakes) At(field string) *fieldMistake {
	if m[field] == "" {
		return nil
	}
	text, value, _ := strings.Cut(m[field], "\n")
	return &fieldMistake{field, text, value}
}
