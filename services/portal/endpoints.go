package portal

import (
	"context"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	pageRows   = 50
	recentRows = 5
)

type endpointsPage struct {
	Frame
	Endpoints []endpointView
	Pager     pager
}

// pager links to the first and the next page, where there are such.
type pager struct{ Newest, Older string }

func (v *visit) pager(next string) (p pager) {
	query := v.r.URL.Query()
	query.Del("done")
	if query.Get("cursor") != "" {
		query.Del("cursor")
		p.Newest = (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
	}
	if next != "" {
		query.Set("cursor", next)
		p.Older = (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
	}
	return p
}

func listEndpoints(v *visit) error {
	list, err := v.endpoints(storage.Page{Before: v.query("cursor"), Limit: pageRows})
	if err != nil {
		return err
	}
	views, err := v.viewEndpoints(list.Items...)
	if err != nil {
		return err
	}
	return v.show("endpoints", endpointsPage{Frame: v.frame("Endpoints", "endpoints"), Endpoints: views, Pager: v.pager(list.Next)})
}

// EndpointFrame is what surrounds each of one endpoint's pages.
type EndpointFrame struct {
	Frame
	Endpoint endpointView
	Tab      string
	// Examples are the types that a test can send.
	Examples []choice
}

// CanAct reports whether the visitor may test and switch the endpoint.
func (f EndpointFrame) CanAct() bool { return !f.ReadOnly && !f.Endpoint.Suspended() }

func (v *visit) endpointFrame(tab string) (EndpointFrame, error) {
	e, err := v.endpoint(v.id())
	if err != nil {
		return EndpointFrame{}, err
	}
	views, err := v.viewEndpoints(e)
	return EndpointFrame{Frame: v.frame(nameOf(e), "endpoints"), Endpoint: views[0], Tab: tab, Examples: v.examples()}, err
}

type endpointPage struct {
	EndpointFrame
	Guide  guide
	Charts charts
	Recent deliveryTable
}

func showEndpoint(v *visit) (err error) {
	var page endpointPage
	if page.EndpointFrame, err = v.endpointFrame("overview"); err != nil {
		return err
	}
	e := page.Endpoint.Endpoint
	if page.Guide, err = v.guide(e); err != nil {
		return err
	}
	if page.Charts, err = v.charts(e); err != nil {
		return err
	}
	recent, err := v.Control.Deliveries.List(v.ctx, deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID}, storage.Page{Limit: recentRows})
	if err != nil {
		return err
	}
	page.Recent = v.deliveryTable(recent.Items, nil)
	return v.show("endpoint", page)
}

func testEndpoint(v *visit) error {
	result, err := v.Control.Deliveries.Test(v.ctx, v.link.Tenant, v.id(), v.r.PostFormValue("event_type"))
	if err != nil {
		return err
	}
	query := url.Values{"test": {result.State.GetId()}}
	if chosen := v.r.PostFormValue("event_type"); chosen != "" {
		query.Set("example", chosen)
	}
	return v.goTo("/endpoints/" + v.id() + "?" + query.Encode())
}

func switchBy(operate func(ctx context.Context, tenant, id string) (*control.Endpoint, error), done string) func(*visit) error {
	return func(v *visit) error {
		if _, err := operate(v.ctx, v.link.Tenant, v.id()); err != nil {
			return err
		}
		return v.goTo("/endpoints/" + v.id() + "?done=" + done)
	}
}

func confirmDeletion(v *visit) error {
	frame, err := v.endpointFrame("")
	if err != nil {
		return err
	}
	return v.show("delete", frame)
}

func deleteEndpoint(v *visit) error {
	if err := v.Control.Endpoints.Delete(v.ctx, v.link.Tenant, v.id()); err != nil {
		return err
	}
	return v.goTo("/?done=deleted")
}
