// Package diagnosis decides what is wrong with an installation, whose fault it is, and what comes first. It reads nothing itself:
// control.Overview gathers the facts.
package diagnosis

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const (
	// recent is how long a failure needs attention. After that, an abandoned endpoint would only hide new trouble.
	recent = 24 * time.Hour
	// A burst that drains within backlogAge is no problem, nor is a consumer that pulls every few minutes, nor a pause for a deployment.
	backlogAge, pullAge, pauseAge = time.Minute, 5 * time.Minute, time.Hour
	// Fewer failures in a row than this are noise, unless no success follows within failureAge.
	minFailures, failureAge = 3, time.Minute
	// An expression that fails for only some events lets others through within expressionGap.
	expressionGap = time.Minute
)

// Fault says who has to act.
type Fault string

// The faults, as the API shows them.
const (
	Ours     Fault = "ours"
	Partner  Fault = "partner"
	Producer Fault = "producer"
	// Unclear needs a person to find out.
	Unclear Fault = "unclear"
	// Nobody is for what someone chose, such as a pause.
	Nobody Fault = "nobody"
)

// ProblemFaults are those that a Problem can have.
var ProblemFaults = []Fault{Ours, Partner, Unclear, Nobody}

// Kind is the sort of problem that an endpoint has.
type Kind string

// The kinds, as the API shows them.
const (
	Disabled        Kind = "disabled"
	Failing         Kind = "failing"
	Held            Kind = "held"
	ExpressionError Kind = "expression_error"
	BackedUp        Kind = "backed_up"
	Paused          Kind = "paused"
)

// Kinds lists them from the worst: first those that lose deliveries, then those that only delay them.
var Kinds = []Kind{Disabled, Failing, Held, ExpressionError, BackedUp, Paused}

// Reason is an endpoint.DisabledReason, a health.WaitReason, or one of the following.
type Reason string

// The reasons of the kinds Failing and ExpressionError.
const (
	AttemptsFail    Reason = "attempts_fail"
	FilterError     Reason = "filter_error"
	TransformError  Reason = "transform_error"
	ConversionError Reason = "conversion_error"
)

var expressionReasons = map[delivery.Reason]Reason{
	delivery.FilterError: FilterError, delivery.TransformError: TransformError, delivery.ConversionError: ConversionError,
}

// Facts is what is known of one endpoint.
type Facts struct {
	Endpoint *endpoint.Endpoint
	Health   health.State
	// FailedAt is when its latest attempt failed, if that is known.
	FailedAt time.Time
	InGrace  bool
	Backlog  backlog.Summary
	Wait     health.WaitReason
	Unsent   Unsent
}

// Unsent is an endpoint's latest event that an expression failed for. It is zero if there was none lately.
type Unsent struct {
	Reason delivery.Reason
	At     time.Time
	// AttemptedAt is when any event last got as far as an attempt, or zero.
	AttemptedAt time.Time
}

// Problem is the worst thing about one endpoint.
type Problem struct {
	Tenant, EndpointID string
	Kind               Kind
	Reason             Reason
	Fault              Fault
	// NeedsAttention is false for what someone chose, and for what has been so for over a day. Those do not affect the verdict.
	NeedsAttention bool
	// Since is when it began. For an ExpressionError it is the latest error.
	Since time.Time
	// Failures counts the failed attempts in a row, and Waiting the deliveries in its backlog.
	Failures int
	Waiting  int64
}

// Examine returns false if nothing is wrong with the endpoint.
func Examine(f Facts, now time.Time) (Problem, bool) {
	p := Problem{
		Tenant: f.Endpoint.Tenant, EndpointID: f.Endpoint.ID, Fault: Partner, NeedsAttention: true,
		Failures: f.Health.Failures, Waiting: f.Backlog.Count,
	}
	waitedFor := func(age time.Duration) bool { return p.Waiting > 0 && now.Sub(f.Backlog.Since) >= age }
	switch {
	case f.Health.Disabled():
		p.Kind, p.Reason, p.Since = Disabled, Reason(f.Health.DisabledReason), f.Health.DisabledAt
		p.NeedsAttention = f.Health.DisabledReason.IsAutomatic() && now.Sub(p.Since) < recent
		if !f.Health.DisabledReason.IsAutomatic() {
			p.Fault = Nobody
		}
	case f.Endpoint.Paused():
		p.Kind, p.Reason, p.Since, p.Fault = Paused, Reason(health.WaitPaused), f.Endpoint.PausedAt, Nobody
		// Its deliveries will fail at --max-parked-age, which whoever paused it may not know.
		if p.NeedsAttention = waitedFor(pauseAge) && now.Sub(p.Since) < recent; p.NeedsAttention {
			p.Fault = Unclear
		}
	case p.Waiting > 0 && f.Wait.IsOurs():
		p.Kind, p.Reason, p.Since, p.Fault = Held, Reason(f.Wait), f.Backlog.Since, Ours
	case now.Before(f.Health.RetryAfterEnd) && (p.Waiting > 0 || p.Failures > 0):
		p.Kind, p.Reason, p.Since = Held, Reason(health.WaitRetryAfter), f.troubleSince()
	case f.InGrace:
		p.Kind, p.Reason, p.Since = Held, Reason(health.WaitFailing), f.Health.FailingSince
	case p.Failures >= minFailures || p.Failures > 0 && now.Sub(f.Health.FailingSince) >= failureAge:
		p.Kind, p.Reason, p.Since = Failing, AttemptsFail, f.Health.FailingSince
		p.NeedsAttention = now.Sub(f.FailedAt) < recent || now.Sub(p.Since) < recent || p.Waiting > 0
	case f.failsEveryEvent():
		p.Kind, p.Reason, p.Since = ExpressionError, expressionReasons[f.Unsent.Reason], f.Unsent.At
		if p.Reason == ConversionError {
			p.Fault = Ours
		}
	case waitedFor(pullAge), waitedFor(backlogAge) && f.Wait != health.WaitPull:
		p.Kind, p.Reason, p.Since = BackedUp, Reason(f.Wait), f.Backlog.Since
	default:
		return Problem{}, false
	}
	return p, true
}

func (f Facts) troubleSince() time.Time {
	if f.Health.Failures > 0 {
		return f.Health.FailingSince
	}
	return f.Backlog.Since
}

// failsEveryEvent gives an endpoint that was edited after the error the benefit of the doubt.
func (f Facts) failsEveryEvent() bool {
	return expressionReasons[f.Unsent.Reason] != "" && f.Unsent.At.Sub(f.Unsent.AttemptedAt) > expressionGap && !f.Endpoint.UpdatedAt.After(f.Unsent.At)
}
