package portal

import (
	"errors"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

type problemPage struct {
	Layout
	Failure web.Failure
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

func (req *request) explain(err error) (f web.Failure, visitorWaits bool) {
	if errors.Is(err, control.ErrNoLink) {
		f = req.needsNewLink("Your link has expired", "")
	} else if errors.Is(err, errChangedLink) {
		f = req.needsNewLink("This link was changed on its way here", "Its # was replaced, as some mail filters do. ")
	} else if errors.Is(err, errReadOnly) {
		f = web.NewFailure(http.StatusForbidden, "This session is read-only", "Nothing was changed. Ask for a link that allows changes.")
	} else if refusal, ok := web.Refusal(err); ok {
		f = refusal
	} else if errors.Is(err, deliverylog.ErrUnavailable) {
		req.Log.Warn("a portal request needs the delivery log", "route", req.r.Pattern, "error", err)
		f = web.NewFailure(http.StatusServiceUnavailable, "The delivery log is unavailable",
			"Webhooks are still being sent, and will be listed once it is back. You can still manage your endpoints.")
	} else if _, ok := control.ReadTimeout(req.ctx); ok {
		req.Log.Warn("a read reached its time limit", "route", req.r.Pattern, "tenant", req.link.Tenant, "error", err)
		f = web.NewFailure(http.StatusServiceUnavailable, "This page took too long", "Your webhooks are not affected. Narrow the filters, or try again in a moment.")
	} else if req.ctx.Err() == nil {
		req.Log.Error("a portal request failed", "route", req.r.Pattern, "error", err)
		f = web.NewFailure(http.StatusServiceUnavailable, "Something is wrong on our side", "Your webhooks are safe. Try again in a moment.")
	}
	return f, f.Status != 0
}

func (req *request) needsNewLink(title, cause string) web.Failure {
	f := web.NewFailure(http.StatusUnauthorized, title, cause+"Open the portal again from where you got the link.")
	if req.LoginURL != nil {
		f.Text, f.Action = cause+"Sign in again to go on.", web.Link{Text: "Sign in", Href: req.LoginURL.String()}
	}
	return f
}

func (req *request) showFailure(f web.Failure) {
	if req.link.Tenant != "" {
		f.Action = web.Link{Text: "Back to your endpoints", Href: req.path("/")}
	}
	req.render(f.Status, "problem", problemPage{Layout: req.layout(f.Title, ""), Failure: f})
}

// addMistakes takes the mistakes that err reports, each at the form's field for it. It returns false for an error of another kind.
func addMistakes(m web.Mistakes, err error) bool {
	found := control.Mistakes(err)
	for _, mistake := range found {
		field := fieldFor(mistake.Field)
		m.Add(field, causeAt(field, mistake.Cause))
	}
	return err == nil || found != nil
}
