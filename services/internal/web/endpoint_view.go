package web

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EndpointView is an endpoint as the templates show it.
type EndpointView struct {
	*control.Endpoint
	Href string
	// LastDay is what happened to it in the last 24 hours.
	LastDay deliverylog.Activity
	// Unsent is nil unless a failing expression keeps events from it.
	Unsent *ExpressionError
	// LogDown is set in place of those two if the delivery log is unavailable.
	LogDown bool
	// OtherVersion is the newest payload version but its own, or empty. CanUpgrade is set if that is newer than its own.
	OtherVersion string
	CanUpgrade   bool
	Certificates []CertificateView

	viewer Viewer
}

// Endpoints adds what the delivery log knows, if that answers.
func (v Viewer) Endpoints(ctx context.Context, endpoints ...*control.Endpoint) ([]EndpointView, error) {
	var days map[string]deliverylog.Activity
	answered, err := v.Control.ReadOptional(ctx, v.Tenant, func(ctx context.Context) (err error) {
		days, err = v.Control.Deliveries.LastDay(ctx, endpoints)
		return err
	})
	views := make([]EndpointView, len(endpoints))
	for i, e := range endpoints {
		views[i] = EndpointView{Endpoint: e, Href: v.Base + "/endpoints/" + e.ID, LastDay: days[e.ID], LogDown: !answered}
		views[i].OtherVersion, views[i].CanUpgrade = v.otherVersion(e), e.PayloadVersion != v.Control.EventTypes.Versions.Newest()
		views[i].Certificates, views[i].viewer = certificatesOf(e), v
		if err == nil {
			views[i].Unsent, err = v.latestExpressionError(ctx, views[i])
		}
	}
	return views, err
}

// Endpoint is Endpoints for one.
func (v Viewer) Endpoint(ctx context.Context, e *control.Endpoint) (EndpointView, error) {
	views, err := v.Endpoints(ctx, e)
	return views[0], err
}

func (e EndpointView) Examples() []Choice { return e.viewer.Examples() }

func (e EndpointView) Name() string { return e.Label() }

// Address is its URL, queue or topic, or where it is pulled from, or why there is none to show.
func (e EndpointView) Address() string {
	if e.IsHTTP() {
		return cmp.Or(e.URL, "Its URL cannot be read")
	}
	return cmp.Or(e.Destination, "Its address cannot be read")
}

// MissingPreset is nil unless it has a chat service's URL and no transform.
func (e EndpointView) MissingPreset() *transform.Preset {
	if e.Transform != "" {
		return nil
	}
	return transform.PresetFor(credentials.TrimURL(e.URL))
}

func (e EndpointView) Suspended() bool { return e.Health.DisabledReason == endpoint.Suspended }

// HealingEnd is when self-healing stops probing the endpoint, or zero if it is not probed.
func (e EndpointView) HealingEnd() time.Time {
	if e.Rules.SelfHeal == nil || e.Health.DisabledReason != endpoint.TooManyFailures {
		return time.Time{}
	}
	return e.Health.DisabledAt.Add(e.Rules.SelfHeal.GiveUpAfter)
}

func (e EndpointView) Healing() bool { return time.Now().Before(e.HealingEnd()) }

func (e EndpointView) SuccessRate() string { return SuccessRate(e.LastDay.Totals) }

// otherVersion is the newest version but the endpoint's own. It is empty too while this replica does not know the endpoint's.
func (v Viewer) otherVersion(e *control.Endpoint) string {
	names := v.Control.EventTypes.Versions.Names()
	for _, name := range slices.Backward(names) {
		if name != e.PayloadVersion && slices.Contains(names, e.PayloadVersion) {
			return name
		}
	}
	return ""
}
