package portal

import (
	"cmp"
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

// endpointView is an endpoint as the templates show it.
type endpointView struct {
	*control.Endpoint
	Href string
	// LastDay is what happened to it in the last 24 hours.
	LastDay deliverylog.Activity
	// Unsent is nil unless a failing expression keeps events from it.
	Unsent *expressionError
	// LogDown is set in place of those two if the delivery log is unavailable.
	LogDown bool
	// OtherVersion is the newest payload version but its own, or empty. CanUpgrade is set if that is newer than its own.
	OtherVersion string
	CanUpgrade   bool
	Certificates []certificateView
	// HidesLogins is set in a read-only session.
	HidesLogins bool
}

// endpoint finds one of the tenant's endpoints, as the visitor may see it.
func (req *request) endpoint(id string) (*control.Endpoint, error) {
	return req.Control.Endpoints.Get(req.ctx, req.link.Tenant, id)
}

func (req *request) viewEndpoints(endpoints ...*control.Endpoint) ([]endpointView, error) {
	var days map[string]deliverylog.Activity
	answered, err := req.Control.ReadOptional(req.ctx, req.link.Tenant, func(ctx context.Context) (err error) {
		days, err = req.Control.Deliveries.LastDay(ctx, endpoints)
		return err
	})
	views := make([]endpointView, len(endpoints))
	for i, e := range endpoints {
		views[i] = endpointView{Endpoint: e, Href: req.path("/endpoints/" + e.ID), LastDay: days[e.ID], LogDown: !answered}
		views[i].OtherVersion, views[i].CanUpgrade = req.otherVersion(e), e.PayloadVersion != req.versions().Newest()
		views[i].Certificates, views[i].HidesLogins = certificatesOf(e), req.link.ReadOnly
		if err == nil {
			views[i].Unsent, err = req.latestExpressionError(views[i])
		}
	}
	return views, err
}

func (e endpointView) Name() string { return e.Label() }

// Address is its URL, queue or topic, or where it is pulled from, or why there is none to show.
func (e endpointView) Address() string {
	if e.IsHTTP() {
		return cmp.Or(e.URL, "Its URL cannot be read")
	}
	return cmp.Or(e.Destination, "Its address cannot be read")
}

// MissingPreset is nil unless it has a chat service's URL and no transform.
func (e endpointView) MissingPreset() *transform.Preset {
	if e.Transform != "" {
		return nil
	}
	return presetFor(e.URL)
}

func (e endpointView) Suspended() bool { return e.Health.DisabledReason == endpoint.Suspended }

// HealingEnd is when self-healing stops probing the endpoint, or zero if it is not probed.
func (e endpointView) HealingEnd() time.Time {
	if e.Rules.SelfHeal == nil || e.Health.DisabledReason != endpoint.TooManyFailures {
		return time.Time{}
	}
	return e.Health.DisabledAt.Add(e.Rules.SelfHeal.GiveUpAfter)
}

func (e endpointView) Healing() bool { return time.Now().Before(e.HealingEnd()) }

func (e endpointView) SuccessRate() string { return web.SuccessRate(e.LastDay.Totals) }
