package portal

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/web"
)

type endpointsPage struct {
	Layout
	Endpoints []web.EndpointView
	Pager     web.Pager
}

func listEndpoints(req *request) error {
	list, err := req.Control.Endpoints.List(req.ctx, req.link.Tenant, storage.Page{Before: req.query("cursor"), Limit: web.PageRows})
	if err != nil {
		return err
	}
	views, err := req.viewer().Endpoints(req.ctx, list.Items...)
	if err != nil {
		return err
	}
	return req.show("endpoints", endpointsPage{Layout: req.layout("Endpoints", "endpoints"), Endpoints: views, Pager: web.NewPager(req.r.URL, list.Next)})
}

// EndpointLayout is the data that all of an endpoint's pages share.
type EndpointLayout struct {
	Layout
	Endpoint web.EndpointView
	Tab      string
	// Versions is empty in a read-only session.
	Versions control.Versions
	// TypeHints name the endpoint's event types that match nothing.
	TypeHints []string
}

// endpoint finds one of the tenant's endpoints, as the visitor may see it.
func (req *request) endpoint(id string) (*control.Endpoint, error) {
	return req.Control.Endpoints.Get(req.ctx, req.link.Tenant, id)
}

func (req *request) endpointLayout(tab string) (EndpointLayout, error) {
	e, err := req.endpoint(req.id())
	if err != nil {
		return EndpointLayout{}, err
	}
	return req.layoutOf(e, tab)
}

func (req *request) layoutOf(e *control.Endpoint, tab string) (EndpointLayout, error) {
	view, err := req.viewer().Endpoint(req.ctx, e)
	if err != nil {
		return EndpointLayout{}, err
	}
	return req.layoutAround(view, tab)
}

func (req *request) layoutAround(e web.EndpointView, tab string) (_ EndpointLayout, err error) {
	layout := EndpointLayout{Layout: req.layout(e.Label(), "endpoints"), Endpoint: e, Tab: tab}
	if web.IsUndone(req.query("done"), e.Endpoint) {
		layout.Notice = ""
	}
	if !req.link.ReadOnly {
		layout.Versions = req.Control.Endpoints.Versions(e.Endpoint)
	}
	if !layout.Endpoint.LogDown {
		layout.TypeHints, err = req.typeHints(e.EventTypes)
	}
	return layout, err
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
