package portal

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// badge is a status in a word. Its tone is good, warn, bad or idle.
type badge struct{ Tone, Text string }

// endpointView is an endpoint as the templates show it.
type endpointView struct {
	*control.Endpoint
	Href string
	// LastDay counts its attempts in the last 24 hours.
	LastDay deliverylog.Totals
	// noSuccessSinceEnabled is set if its failure count is 0 only because Enable reset it.
	noSuccessSinceEnabled bool
}

// endpoint finds one of the tenant's endpoints, as the visitor may see it.
func (req *request) endpoint(id string) (*control.Endpoint, error) {
	e, err := req.Control.Endpoints.Get(req.ctx, req.link.Tenant, id)
	if err == nil {
		req.maskIfReadOnly(e)
	}
	return e, err
}

// maskIfReadOnly masks the URL for a read-only session, as the log does, because the URL may contain a token.
func (req *request) maskIfReadOnly(e *control.Endpoint) {
	if req.link.ReadOnly {
		e.URL = credentials.MaskURL(e.URL)
	}
}

func (req *request) viewEndpoints(endpoints ...*control.Endpoint) ([]endpointView, error) {
	days, err := req.Control.Deliveries.LastDay(req.ctx, endpoints)
	views := make([]endpointView, len(endpoints))
	for i, e := range endpoints {
		views[i] = endpointView{Endpoint: e, Href: req.path("/endpoints/" + e.ID), LastDay: days[e.ID]}
		if err == nil {
			views[i].noSuccessSinceEnabled, err = req.hasNoSuccessSinceEnabled(views[i])
		}
	}
	return views, err
}

// hasNoSuccessSinceEnabled queries the log only for the few endpoints whose totals for the last day do not settle it.
func (req *request) hasNoSuccessSinceEnabled(e endpointView) (bool, error) {
	enabledAt := time.UnixMilli(e.Health.Epoch) // An epoch is a Unix time in milliseconds.
	if e.Health.Disabled() || e.Health.Failures > 0 || e.LastDay.Failed == 0 || e.LastDay.Delivered == 0 || time.Since(enabledAt) > 24*time.Hour {
		return false, nil
	}
	// NotReplayed is set because it also excludes tests.
	filter := deliverylog.Filter{
		Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Delivered}, NotReplayed: true, Since: enabledAt,
	}
	delivered, err := req.Control.Deliveries.List(req.ctx, filter, storage.Page{Limit: 1})
	return len(delivered.Items) == 0, err
}

func nameOf(e *control.Endpoint) string {
	_, withoutScheme, _ := strings.Cut(e.URL, "://")
	return cmp.Or(strings.TrimSpace(e.Description), withoutScheme)
}

func (e endpointView) Name() string { return nameOf(e.Endpoint) }

func (e endpointView) Suspended() bool { return e.Health.DisabledReason == endpoint.Suspended }

// OurOutage reports whether its deliveries are waiting because of an outage on the operator's side.
func (e endpointView) OurOutage() bool { return e.WaitReason() == health.WaitOutage }

// HealingEnd is when self-healing stops probing the endpoint, or zero if it is not probed.
func (e endpointView) HealingEnd() time.Time {
	if e.Rules.SelfHeal == nil || e.Health.DisabledReason != endpoint.TooManyFailures {
		return time.Time{}
	}
	return e.Health.DisabledAt.Add(e.Rules.SelfHeal.GiveUpAfter)
}

func (e endpointView) Healing() bool { return time.Now().Before(e.HealingEnd()) }

// Badge returns the endpoint's status. It says Healthy only if a recent attempt succeeded.
func (e endpointView) Badge() badge {
	switch {
	case e.Suspended():
		return badge{"bad", "Suspended"}
	case e.Health.Disabled():
		return badge{"bad", "Disabled"}
	case e.Paused():
		return badge{"idle", "Paused"}
	case e.OurOutage():
		return badge{"warn", "Delayed"}
	case e.Health.Failures > 0:
		return badge{"warn", "Failing"}
	case e.LastDay.Delivered == 0, e.noSuccessSinceEnabled:
		return badge{"idle", "Ready"}
	}
	return badge{"good", "Healthy"}
}

// Condition explains the badge.
func (e endpointView) Condition() string {
	failures, threshold := e.Health.Failures, e.Rules.DisableAfter
	switch {
	case e.Suspended():
		return "Suspended by the sender of these webhooks"
	case e.Health.DisabledReason == endpoint.Manual:
		return "Switched off by hand"
	case e.Health.DisabledReason == endpoint.DisablingStatus:
		return "It answered with a status that asks us to stop (" + e.Rules.DisableOn.String() + ")"
	case e.Health.Disabled():
		return "Too many attempts in a row failed"
	case e.Paused():
		return "Deliveries wait until you resume it"
	case e.OurOutage():
		return "A problem on our side is holding up its deliveries"
	case e.InGrace():
		return "It has started to fail, so we are holding deliveries back"
	case failures == 0 && e.LastDay.Delivered == 0:
		return "Nothing delivered in the last 24 hours"
	case e.noSuccessSinceEnabled:
		return "No new delivery has succeeded since it was enabled"
	case failures == 0:
		return "The latest attempt succeeded"
	case threshold.Failures == 0:
		return fmt.Sprintf("Failures in a row: %d", failures)
	case threshold.Duration > 0:
		return fmt.Sprintf("Failures in a row: %d. It is disabled at %d or more over %s", failures, threshold.Failures, formatDuration(threshold.Duration))
	}
	return fmt.Sprintf("%d of %d failures until it is disabled", failures, threshold.Failures)
}

// WaitExplanation says why the endpoint has a backlog.
func (e endpointView) WaitExplanation() string {
	return map[health.WaitReason]string{
		health.WaitPaused:      "The endpoint is paused.",
		health.WaitRetryAfter:  "Your endpoint asked us to hold off, with Retry-After.",
		health.WaitOutage:      "We cannot reach the endpoint because of a problem on our side. Nothing counts against it, and sending resumes by itself.",
		health.WaitFailing:     "They go out as soon as one delivery succeeds.",
		health.WaitRateLimit:   fmt.Sprintf("Events come faster than its limit of %g requests a second.", e.RateLimit),
		health.WaitConcurrency: fmt.Sprintf("Events come faster than it answers them, with up to %d requests at a time.", e.Concurrency),
	}[e.WaitReason()]
}

func (e endpointView) SuccessRate() string { return successRate(e.LastDay) }

// successRate rounds down, so that 100% means no failure at all.
func successRate(totals deliverylog.Totals) string {
	if totals.Attempts() == 0 {
		return "–"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*float64(totals.Delivered)/float64(totals.Attempts()))/10)
}
