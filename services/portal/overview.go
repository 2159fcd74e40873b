package portal

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

// endpointPage is an endpoint's overview.
type endpointPage struct {
	EndpointLayout
	Overview web.EndpointOverview
	// PullToken is empty until it is asked for.
	PullToken string
}

func showEndpoint(req *request) error { return req.showOverview("endpoint", req.viewer().Overview, "") }

func showTroubleshooting(req *request) error {
	return req.showOverview("troubleshooting", req.viewer().DeferredOverview, "")
}

func (req *request) showOverview(name string, read func(context.Context, *control.Endpoint) (web.EndpointOverview, error), pullToken string) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	page := endpointPage{PullToken: pullToken}
	if page.Overview, err = read(req.ctx, e); err != nil {
		return err
	}
	if page.EndpointLayout, err = req.layoutAround(page.Overview.Endpoint, "overview"); err != nil {
		return err
	}
	return req.show(name, page)
}
