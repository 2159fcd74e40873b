package web

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	recentRows   = 5
	overviewKeys = 10
)

// EndpointOverview is an endpoint's first page, as the templates "troubleshooting" and "activity" show it.
type EndpointOverview struct {
	Endpoint        EndpointView
	Troubleshooting Troubleshooting
	// Deferred, if set, is where to get the cause and the recovery steps, which would have held up the page. The script loads them, or the
	// visitor follows a link.
	Deferred string
	Charts   Charts
	Recent   DeliveryTable
	// Keys are the first of an ordered endpoint's waiting keys.
	Keys storage.List[control.WaitingKey]
}

// AllClear reports whether the log has shown that nothing is left to replay or to retry.
func (p EndpointOverview) AllClear() bool {
	t := p.Troubleshooting
	return !p.Endpoint.LogDown && t.Missed.Count == 0 && !t.Missed.Uncounted && t.AwaitingRetry == 0
}

// Overview reads all that an endpoint's first page shows.
func (v Viewer) Overview(ctx context.Context, e *control.Endpoint) (page EndpointOverview, _ error) {
	quick, err := v.Control.Recoveries.CountsQuickly(ctx, e)
	if err != nil {
		return page, err
	}
	if e.Ordered {
		if page.Keys, err = v.Control.Deliveries.WaitingKeys(ctx, e.Tenant, e.ID, storage.Page{Limit: overviewKeys}); err != nil {
			return page, err
		}
	}
	var reads errgroup.Group
	reads.Go(func() error {
		recent, err := v.Control.Deliveries.List(ctx, deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID}, storage.Page{Limit: recentRows})
		page.Recent = v.deliveryTable(ctx, recent.Items, map[string]*control.Endpoint{e.ID: e})
		return err
	})
	reads.Go(func() (err error) {
		page.Charts, err = NewCharts(v.URL.Query(), func(span time.Duration, starts []time.Time) ([]control.Period, error) {
			return v.Control.Deliveries.History(ctx, e, span, starts)
		})
		return err
	})
	if err := v.completeOverview(ctx, &page, e, &reads, quick); err != nil {
		return page, err
	}
	if !quick && !page.Endpoint.LogDown {
		page.Deferred = v.troubleshootingAddress(page)
	}
	return page, nil
}

// troubleshootingAddress hands on the parameters that both pages show.
func (v Viewer) troubleshootingAddress(page EndpointOverview) string {
	query := v.URL.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return name != "done" && name != "example" && (name != "test" || page.Troubleshooting.Test == nil)
	})
	return (&url.URL{Path: page.Endpoint.Href + "/troubleshooting", RawQuery: query.Encode()}).String()
}

// DeferredOverview reads only the part of the overview that can be deferred.
func (v Viewer) DeferredOverview(ctx context.Context, e *control.Endpoint) (page EndpointOverview, _ error) {
	err := v.completeOverview(ctx, &page, e, new(errgroup.Group), true)
	return page, err
}

// completeOverview adds its own reads of the log to those under way, and waits for all. The page is still shown if the log is unavailable.
func (v Viewer) completeOverview(ctx context.Context, page *EndpointOverview, e *control.Endpoint, reads *errgroup.Group, withSlowParts bool) (err error) {
	t := &page.Troubleshooting
	if withSlowParts {
		reads.Go(func() (err error) {
			t.RecoverySteps, err = v.recoverySteps(ctx, e)
			return err
		})
	}
	reads.Go(func() (err error) {
		t.Test, err = v.sentTest(ctx, e)
		return err
	})
	page.Endpoint, err = v.Endpoint(ctx, e)
	if err == nil && withSlowParts && !page.Endpoint.LogDown && (e.Health.Disabled() || page.Endpoint.Failing()) {
		reads.Go(func() (err error) {
			t.Cause, err = v.latestFailure(ctx, e)
			return err
		})
	}
	switch failed := reads.Wait(); {
	case err != nil:
		return err
	case page.Endpoint.LogDown || errors.Is(failed, deliverylog.ErrUnavailable):
		page.Endpoint.LogDown, page.Troubleshooting = true, Troubleshooting{}
		return nil
	default:
		return failed
	}
}
