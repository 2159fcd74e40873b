package console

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
	if refusal, ok := web.Refusal(err); ok {
		req.showFailure(refusal)
	} else if req.r.Context().Err() == nil {
		req.showFailure(req.ourFailure(err))
	}
}

func (req *request) ourFailure(err error) web.Failure {
	title, text := "Something went wrong", "The api service's log has the cause. The overview shows whether a backend is down."
	if errors.Is(err, deliverylog.ErrUnavailable) {
		title, text = "The delivery log is unavailable", "Webhooks are still being sent, and will be listed once it is back."
	} else if timeout, ok := control.ReadTimeout(req.ctx); ok {
		title, text = "This page took too long", web.Sentence(timeout.Error())
	} else if unavailable, ok := errors.AsType[control.UnavailableError](err); ok {
		title, text = "That cannot be done now", web.Sentence(unavailable.Error())
	}
	req.Log.Error("a console request failed", "route", req.r.Pattern, "error", err)
	return web.NewFailure(http.StatusServiceUnavailable, title, text)
}

func (req *request) showFailure(f web.Failure) {
	page := problemPage{Layout: req.layout(f.Title, ""), Failure: f}
	// The script shows a post's failure on the page that the visitor is on.
	if f.Action.Href == "" && req.r.Method == http.MethodGet {
		page.Failure.Action = web.Link{Text: "Go to the overview", Href: Prefix}
	}
	_ = req.render(f.Status, "problem", page)
}
