package console

import (
	"errors"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/control"
)

type hiddenSendPage struct {
	Layout
	Event    eventView
	Endpoint *control.Endpoint
}

func confirmHiddenSend(req *request) error {
	event, e, err := req.Control.Stories.CheckSend(req.ctx, req.ref(), control.SendRequest{EndpointID: req.query("endpoint"), EvenIfHidden: true})
	switch {
	case errors.Is(err, control.ErrAlreadySent):
		return req.redirectToEvent("done=already-sent")
	case err != nil:
		return err
	case !event.Hidden:
		return req.redirectToEvent("endpoint=" + e.ID)
	}
	return req.show("event_send", hiddenSendPage{Layout: req.layout("Send a hidden type", ""), Event: viewEvent(event), Endpoint: e})
}

func sendEvent(req *request) error {
	sent, err := req.Control.Stories.Send(req.ctx, req.ref(), control.SendRequest{EndpointID: req.form("endpoint"), EvenIfHidden: req.form("even_if_hidden") != ""})
	if errors.Is(err, control.ErrAlreadySent) {
		return req.redirectToEvent("done=already-sent")
	} else if err != nil {
		return err
	}
	return req.redirect(deliveryPath(sent.Event.GetTenant(), sent.State.GetId()) + "?done=sent")
}

type copyPage struct {
	Layout
	Event eventView
	Plan  control.CopyPlan
}

func confirmCopy(req *request) error {
	plan, err := req.Control.Stories.PlanCopy(req.ctx, req.ref(), req.query("tenant"))
	if errors.Is(err, control.ErrAlreadyCopied) {
		return req.redirectToEvent("done=already-copied")
	} else if err != nil {
		return err
	}
	return req.show("event_copy", copyPage{Layout: req.layout("Publish for another tenant", ""), Event: viewEvent(plan.Original), Plan: plan})
}

func copyEvent(req *request) error {
	query := url.Values{"done": {"copied"}, "copied-to": {req.form("tenant")}}
	if _, err := req.Control.Stories.Copy(req.ctx, req.ref(), req.form("tenant")); errors.Is(err, control.ErrAlreadyCopied) {
		query.Set("done", "already-copied")
	} else if err != nil {
		return err
	}
	return req.redirectToEvent(query.Encode())
}

func (req *request) redirectToEvent(query string) error {
	return req.redirect(eventPath(req.ref()) + "?" + query)
}
