package portal

import (
	"errors"
	"maps"
	"net/url"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

const recentRows = 5

// endpointPage is an endpoint's overview.
type endpointPage struct {
	EndpointLayout
	Troubleshooting troubleshooting
	// Deferred, if set, is where to get the cause and the recovery steps, which would have held up the page. The script loads them, or the
	// visitor follows a link.
	Deferred string
	Charts   web.Charts
	Recent   deliveryTable
	// Keys are the first of an ordered endpoint's waiting keys.
	Keys storage.List[control.WaitingKey]
	// PullToken is empty until it is asked for.
	PullToken string
}

// AllClear reports whether the log has shown that nothing is left to replay or to retry.
func (p endpointPage) AllClear() bool {
	t := p.Troubleshooting
	return !p.Endpoint.LogDown && t.Missed.Count == 0 && !t.Missed.Uncounted && t.AwaitingRetry == 0
}

func showEndpoint(req *request) error { return req.showOverview("") }

func (req *request) showOverview(pullToken string) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	quick, err := req.Control.Recoveries.CountsQuickly(req.ctx, e)
	if err != nil {
		return err
	}
	page := endpointPage{PullToken: pullToken}
	if e.Ordered {
		if page.Keys, err = req.Control.Deliveries.WaitingKeys(req.ctx, e.Tenant, e.ID, storage.Page{Limit: overviewKeys}); err != nil {
			return err
		}
	}
	var reads errgroup.Group
	reads.Go(func() error {
		recent, err := req.Control.Deliveries.List(req.ctx, deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID}, storage.Page{Limit: recentRows})
		page.Recent = req.deliveryTable(recent.Items, map[string]*control.Endpoint{e.ID: e})
		return err
	})
	reads.Go(func() (err error) {
		page.Charts, err = web.EndpointCharts(req.ctx, req.Control.Deliveries, e, req.r.URL.Query())
		return err
	})
	if err := req.completeOverview(&page, e, &reads, quick); err != nil {
		return err
	}
	if !quick && !page.Endpoint.LogDown {
		page.Deferred = req.troubleshootingAddress(page)
	}
	return req.show("endpoint", page)
}

// troubleshootingAddress hands on the parameters that both pages show.
func (req *request) troubleshootingAddress(page endpointPage) string {
	query := req.r.URL.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return name != "done" && name != "example" && (name != "test" || page.Troubleshooting.Test == nil)
	})
	return (&url.URL{Path: page.Endpoint.Href + "/troubleshooting", RawQuery: query.Encode()}).String()
}

// showTroubleshooting shows only the part of the overview that can be deferred.
func showTroubleshooting(req *request) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	var page endpointPage
	if err := req.completeOverview(&page, e, new(errgroup.Group), true); err != nil {
		return err
	}
	return req.show("troubleshooting", page)
}

// completeOverview adds its own reads of the log to those under way, and waits for all. The page is still shown if the log is unavailable.
func (req *request) completeOverview(page *endpointPage, e *control.Endpoint, reads *errgroup.Group, withSlowParts bool) (err error) {
	t := &page.Troubleshooting
	if withSlowParts {
		reads.Go(func() (err error) {
			t.recoverySteps, err = req.recoverySteps(e)
			return err
		})
	}
	reads.Go(func() (err error) {
		t.Test, err = req.sentTest(e)
		return err
	})
	page.EndpointLayout, err = req.layoutOf(e, "overview")
	if err == nil && withSlowParts && !page.Endpoint.LogDown && (e.Health.Disabled() || page.Endpoint.Failing()) {
		reads.Go(func() (err error) {
			t.Cause, err = req.latestFailure(e)
			return err
		})
	}
	switch failed := reads.Wait(); {
	case err != nil:
		return err
	case page.Endpoint.LogDown || errors.Is(failed, deliverylog.ErrUnavailable):
		page.Endpoint.LogDown, page.Troubleshooting = true, troubleshooting{}
		return nil
	default:
		return failed
	}
}
