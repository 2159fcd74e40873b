package routing

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// Cause is why an endpoint has no delivery of an event.
type Cause string

// The causes, as the API shows them.
const (
	CreatedLater  Cause = "created_later"
	HiddenType    Cause = "hidden_type"
	NotSubscribed Cause = "not_subscribed"
	FilteredOut   Cause = "filtered_out"
	// FilterNotRun means that the endpoint subscribes to the type, and that its filter could not be run on the event now.
	FilterNotRun Cause = "filter_not_run"
	// Unknown means that the endpoint's settings, as they are now, give it a delivery.
	Unknown Cause = "unknown"
)

// Explanation is worked out from an endpoint's settings as they are now, because the log has no record of what fan-out left out.
type Explanation struct {
	Cause Cause
	// BySettings is what the endpoint's own subscription and filter say. It is the Cause, unless that is CreatedLater or HiddenType.
	BySettings Cause
	// Changed is set if the endpoint existed when the event was received, and was changed later. Fan-out may have seen other settings.
	Changed bool
	// NearMiss is the entry of a subscription without the type that looks like a misspelling of it, or "".
	NearMiss string
}

// Explainer explains one event's missing deliveries.
type Explainer struct {
	// Hidden says that the event's type is hidden from its tenant.
	Hidden bool
	// MaxSteps bounds the work of all filters together. The filter that exceeds it is the last to run.
	MaxSteps int

	receivedAt time.Time
	filters    Filters
	typos      typos
}

// NewExplainer takes an event without data if its payload is gone. It runs no filter until MaxSteps is set.
func NewExplainer(event *hookferryv1.Event, receivedAt time.Time, versions *version.List) *Explainer {
	return &Explainer{receivedAt: receivedAt, filters: NewFilters(event, versions), typos: newTypos(event.GetType())}
}

// NeedsFilter reports whether explaining the endpoint would run its filter.
func (x *Explainer) NeedsFilter(e *endpoint.Endpoint) bool {
	return e.Filter != "" && len(x.filters.event.GetData()) > 0 && e.EventTypes.Matches(x.filters.event.GetType())
}

// Explain is for an endpoint of the event's tenant that has no delivery of it.
func (x *Explainer) Explain(e *endpoint.Endpoint) Explanation {
	why := Explanation{BySettings: x.bySettings(e), Changed: e.UpdatedAt.After(x.receivedAt)}
	if why.BySettings == NotSubscribed {
		why.NearMiss = x.typos.firstIn(e.EventTypes)
	}
	switch createdAt, _ := ids.Endpoint.Time(e.ID); {
	case createdAt.After(x.receivedAt):
		why.Cause, why.Changed = CreatedLater, false
	case x.Hidden:
		why.Cause = HiddenType
	default:
		why.Cause = why.BySettings
	}
	return why
}

func (x *Explainer) bySettings(e *endpoint.Endpoint) Cause {
	switch {
	case !e.EventTypes.Matches(x.filters.event.GetType()):
		return NotSubscribed
	case e.Filter != "" && (!x.NeedsFilter(e) || x.filters.Steps() >= x.MaxSteps):
		return FilterNotRun
	}
	if admitted, _ := x.filters.Admit(e); !admitted {
		return FilteredOut
	}
	return Unknown
}
