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

// endpointView is an endpoint in a partner's terms.
type endpointView struct {
	*control.Endpoint
	Href string
	// Day is its attempts of the last 24 hours.
	Day deliverylog.Totals
	// unproven is set if Enable, not a success, cleared its failures.
	unproven bool
}

// endpoint finds one of the tenant's endpoints, as the visitor may see it.
func (v *visit) endpoint(id string) (*control.Endpoint, error) {
	e, err := v.Control.Endpoints.Get(v.ctx, v.link.Tenant, id)
	if err == nil {
		v.conceal(e)
	}
	return e, err
}

// endpoints lists the tenant's endpoints, as the visitor may see them.
func (v *visit) endpoints(page storage.Page) (storage.List[*control.Endpoint], error) {
	list, err := v.Control.Endpoints.List(v.ctx, v.link.Tenant, page)
	for _, e := range list.Items {
		v.conceal(e)
	}
	return list, err
}

// conceal shows a read-only session no more of a URL than the log does, for its query may hold a token.
func (v *visit) conceal(e *control.Endpoint) {
	if v.link.ReadOnly {
		e.URL = credentials.MaskURL(e.URL)
	}
}

func (v *visit) viewEndpoints(endpoints ...*control.Endpoint) ([]endpointView, error) {
	days, err := v.Control.Deliveries.LastDay(v.ctx, endpoints)
	views := make([]endpointView, len(endpoints))
	for i, e := range endpoints {
		views[i] = endpointView{Endpoint: e, Href: v.path("/endpoints/" + e.ID), Day: days[e.ID]}
		if err == nil {
			views[i].unproven, err = v.isUnproven(views[i])
		}
	}
	return views, err
}

// isUnproven searches the log only for the few endpoints that the day's tally leaves in doubt.
func (v *visit) isUnproven(e endpointView) (bool, error) {
	enabledAt := time.UnixMilli(e.Health.Epoch) // Epochs follow the clock.
	if e.Health.Disabled() || e.Health.Failures > 0 || e.Day.Failed == 0 || e.Day.Delivered == 0 || time.Since(enabledAt) > 24*time.Hour {
		return false, nil
	}
	// NotReplayed is for leaving out tests.
	filter := deliverylog.Filter{
		Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{delivery.Delivered}, NotReplayed: true, Since: enabledAt,
	}
	delivered, err := v.Control.Deliveries.List(v.ctx, filter, storage.Page{Limit: 1})
	return len(delivered.Items) == 0, err
}

func nameOf(e *control.Endpoint) string {
	_, withoutScheme, _ := strings.Cut(e.URL, "://")
	return cmp.Or(strings.TrimSpace(e.Description), withoutScheme)
}

func (e endpointView) Name() string { return nameOf(e.Endpoint) }

func (e endpointView) Suspended() bool { return e.Health.DisabledReason == endpoint.Suspended }

// OurOutage reports whether its deliveries wait for a fault of ours.
func (e endpointView) OurOutage() bool { return e.WaitReason() == health.WaitOutage }

// HealingEnd is when probes stop, or zero if the endpoint is not one that is probed.
func (e endpointView) HealingEnd() time.Time {
	if e.Rules.SelfHeal == nil || e.Health.DisabledReason != endpoint.TooManyFailures {
		return time.Time{}
	}
	return e.Health.DisabledAt.Add(e.Rules.SelfHeal.GiveUpAfter)
}

func (e endpointView) Healing() bool { return time.Now().Before(e.HealingEnd()) }

// Badge calls an endpoint healthy only on the evidence of recent attempts.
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
	case e.Day.Delivered == 0, e.unproven:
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
	case failures == 0 && e.Day.Delivered == 0:
		return "Nothing delivered in the last 24 hours"
	case e.unproven:
		return "No new delivery has succeeded since it was enabled"
	case failures == 0:
		return "The latest attempt succeeded"
	case threshold.Failures == 0:
		return fmt.Sprintf("Failures in a row: %d", failures)
	case threshold.Duration > 0:
		return fmt.Sprintf("Failures in a row: %d. It is disabled at %d or more over %s", failures, threshold.Failures, spanOf(threshold.Duration))
	}
	return fmt.Sprintf("%d of %d failures until it is disabled", failures, threshold.Failures)
}

// WaitsFor explains the backlog.
func (e endpointView) WaitsFor() string {
	return map[health.WaitReason]string{
		health.WaitPaused:      "The endpoint is paused.",
		health.WaitRetryAfter:  "Your endpoint asked us to hold off, with Retry-After.",
		health.WaitOutage:      "We cannot reach the endpoint because of a problem on our side. Nothing counts against it, and sending resumes by itself.",
		health.WaitFailing:     "They go out as soon as one delivery succeeds.",
		health.WaitRateLimit:   fmt.Sprintf("Events come faster than its limit of %g requests a second.", e.RateLimit),
		health.WaitConcurrency: fmt.Sprintf("Events come faster than it answers them, with up to %d requests at a time.", e.Concurrency),
	}[e.WaitReason()]
}

func (e endpointView) SuccessRate() string { return successRate(e.Day) }

// successRate rounds down, so that 100% means no failure at all.
func successRate(tally deliverylog.Totals) string {
	if tally.Attempts() == 0 {
		return "–"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*float64(tally.Delivered)/float64(tally.Attempts()))/10)
}
