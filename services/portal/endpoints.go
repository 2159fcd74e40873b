package portal

import (
	"context"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/web"
)

const pageRows = 50

type endpointsPage struct {
	Layout
	Endpoints []endpointView
	Pager     web.Pager
}

func listEndpoints(req *request) error {
	list, err := req.Control.Endpoints.List(req.ctx, req.link.Tenant, storage.Page{Before: req.query("cursor"), Limit: pageRows})
	if err != nil {
		return err
	}
	views, err := req.viewEndpoints(list.Items...)
	if err != nil {
		return err
	}
	return req.show("endpoints", endpointsPage{Layout: req.layout("Endpoints", "endpoints"), Endpoints: views, Pager: web.NewPager(req.r.URL, list.Next)})
}

// EndpointLayout is the data that all of an endpoint's pages share.
type EndpointLayout struct {
	Layout
	Endpoint endpointView
	Tab      string
	// Examples are the types that a test can send.
	Examples []web.Choice
	// Versions is empty in a read-only session.
	Versions control.Versions
	// TypeHints name the endpoint's event types that match nothing.
	TypeHints []string
}

// CanAct reports whether the visitor may test, enable, recover or delete the endpoint.
func (f EndpointLayout) CanAct() bool { return !f.ReadOnly && !f.Endpoint.Suspended() }

// CanTest is false without a URL to send the test to.
func (f EndpointLayout) CanTest() bool { return f.CanAct() && f.Endpoint.CredentialsError == "" }

func (req *request) endpointLayout(tab string) (EndpointLayout, error) {
	e, err := req.endpoint(req.id())
	if err != nil {
		return EndpointLayout{}, err
	}
	return req.layoutOf(e, tab)
}

func (req *request) layoutOf(e *control.Endpoint, tab string) (EndpointLayout, error) {
	views, err := req.viewEndpoints(e)
	if err != nil {
		return EndpointLayout{}, err
	}
	layout := EndpointLayout{Layout: req.layout(e.Label(), "endpoints"), Endpoint: views[0], Tab: tab, Examples: req.examples()}
	if isUndone(req.query("done"), e) {
		layout.Notice = ""
	}
	if !req.link.ReadOnly {
		layout.Versions = req.Control.Endpoints.Versions(e)
	}
	if !layout.Endpoint.LogDown {
		layout.TypeHints, err = req.typeHints(e.EventTypes)
	}
	return layout, err
}

// isUndone reports whether the action that a notice tells of has been undone since, for example in another tab.
func isUndone(action string, e *control.Endpoint) bool {
	notRepaired := !e.Paused() || e.Damaged()
	return map[string]bool{
		"enabled": e.Health.Disabled(), "disabled": !e.Health.Disabled(), "paused": !e.Paused(), "resumed": e.Paused(),
		"overlap-ended": len(e.OverlapEnds) > 0, "repaired": notRepaired, "repaired-pull": notRepaired,
	}[action]
}

func testEndpoint(req *request) error {
	result, err := req.Control.Deliveries.Test(req.ctx, req.link.Tenant, req.id(), req.r.PostFormValue("event_type"))
	if err != nil {
		return err
	}
	query := url.Values{"test": {result.State.GetId()}}
	if chosen := req.r.PostFormValue("event_type"); chosen != "" {
		query.Set("example", chosen)
	}
	return req.redirect("/endpoints/" + req.id() + "?" + query.Encode())
}

// endpointAction runs an operation on the endpoint, and redirects to its path followed by suffix.
func endpointAction(operate func(ctx context.Context, tenant, id string) (*control.Endpoint, error), suffix string) func(*request) error {
	return func(req *request) error {
		if _, err := operate(req.ctx, req.link.Tenant, req.id()); err != nil {
			return err
		}
		return req.redirect("/endpoints/" + req.id() + suffix)
	}
}

func confirmDeletion(req *request) error  { return req.confirm("delete") }
func confirmDisabling(req *request) error { return req.confirm("disable") }

func (req *request) confirm(action string) error {
	layout, err := req.endpointLayout("")
	if err != nil {
		return err
	}
	return req.show(action, layout)
}

func deleteEndpoint(req *request) error {
	if err := req.Control.Endpoints.Delete(req.ctx, req.link.Tenant, req.id()); err != nil {
		return err
	}
	return req.redirect("/?done=deleted")
}
