package console

import (
	"context"
	"maps"
	"slices"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

func endpointRoutes() []route {
	all := []route{
		ofTenant("GET /endpoints/{id}", control.ScopeRead, showEndpoint("endpoint", web.Viewer.Overview)),
		ofTenant("GET /endpoints/{id}/troubleshooting", control.ScopeRead, showEndpoint("endpoint_deferred", web.Viewer.DeferredOverview)),
		ofTenant("GET /endpoints/{id}/deliveries", control.ScopeRead, listEndpointDeliveries),
		ofTenant("GET /endpoints/{id}/keys", control.ScopeRead, listWaitingKeys),
	}
	for _, pattern := range slices.Sorted(maps.Keys(web.SupportActions)) {
		all = append(all, ofTenant(pattern, control.ScopeSupport, perform(web.SupportActions[pattern])))
	}
	return all
}

// perform makes a handler of an action that the portal has too.
func perform(action web.Action) func(*request) error {
	return func(req *request) error {
		next, err := action(req.viewer(req.tenant()), req.ctx, req.id(), req.r.PostForm)
		if err != nil {
			return err
		}
		return req.redirect(tenantPath(req.tenant()) + next)
	}
}

// endpointPage is any of an endpoint's pages. Each fills the part that it shows.
type endpointPage struct {
	TenantLayout
	Endpoint   web.EndpointView
	Overview   web.EndpointOverview
	Deliveries web.DeliveryList
	Keys       web.WaitingKeys
}

func (req *request) endpointPage(e web.EndpointView, tab string) endpointPage {
	page := endpointPage{TenantLayout: req.tenantLayout(tab), Endpoint: e}
	page.Title = e.Name()
	if done := req.query("done"); !web.IsUndone(done, e.Endpoint) {
		page.Notice = web.Notices[done]
	}
	return page
}

func showEndpoint(name string, read func(web.Viewer, context.Context, *control.Endpoint) (web.EndpointOverview, error)) func(*request) error {
	return func(req *request) error {
		e, err := req.Control.Endpoints.Get(req.ctx, req.tenant(), req.id())
		if err != nil {
			return err
		}
		overview, err := read(req.viewer(req.tenant()), req.ctx, e)
		if err != nil {
			return err
		}
		page := req.endpointPage(overview.Endpoint, "overview")
		page.Overview = overview
		return req.show(name, page)
	}
}

func (req *request) endpointTab(tab string) (endpointPage, error) {
	e, err := req.Control.Endpoints.Get(req.ctx, req.tenant(), req.id())
	if err != nil {
		return endpointPage{}, err
	}
	view, err := req.viewer(req.tenant()).Endpoint(req.ctx, e)
	return req.endpointPage(view, tab), err
}

func listEndpointDeliveries(req *request) error {
	page, err := req.endpointTab("deliveries")
	if err != nil {
		return err
	}
	if page.Deliveries, err = req.viewer(req.tenant()).Deliveries(req.ctx, page.Endpoint.Endpoint); err != nil {
		return err
	}
	return req.render(page.Deliveries.Status(), "endpoint_deliveries", page)
}

func listWaitingKeys(req *request) error {
	page, err := req.endpointTab("keys")
	if err != nil {
		return err
	}
	if page.Keys, err = req.viewer(req.tenant()).WaitingKeys(req.ctx, page.Endpoint); err != nil {
		return err
	}
	return req.show("endpoint_keys", page)
}
