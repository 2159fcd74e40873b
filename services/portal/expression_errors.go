package portal

import (
	"errors"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
)

// expressionError is a delivery that was not sent, because a conversion, the filter or the transform failed for its event.
// The methods take nil.
type expressionError struct {
	ID, Href string
	At       time.Time
	reason   delivery.Reason
}

func (x *expressionError) InFilter() bool    { return x != nil && x.reason == delivery.FilterError }
func (x *expressionError) InTransform() bool { return x != nil && x.reason == delivery.TransformError }

// InConversion is the one that the operator must correct.
func (x *expressionError) InConversion() bool {
	return x != nil && x.reason == delivery.ConversionError
}

// latestExpressionError returns the endpoint's latest of the last day, or nil if it has been corrected since.
func (req *request) latestExpressionError(e endpointView) (*expressionError, error) {
	id, onlyFilters := e.LastDay.FilterErrorID, e.Transform == "" && req.versions() == nil
	if id == "" || onlyFilters && e.Filter == "" {
		return nil, nil
	}
	found := &expressionError{ID: id, Href: req.path("/deliveries/" + id), reason: delivery.FilterError}
	found.At, _ = ids.Delivery.Time(id)
	edited := e.UpdatedAt.After(found.At)
	if onlyFilters && !edited {
		return found, nil
	}
	d, err := req.Control.Deliveries.Get(req.ctx, e.Tenant, id)
	if _, expired := errors.AsType[control.NotFoundError](err); expired {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// A conversion is corrected without an edit, and a cancellation replaces the reason.
	if found.reason = d.State.GetReason(); edited || !found.InFilter() && !found.InTransform() {
		found.reason, _ = req.tryAgain(e.Endpoint, d.Event, found.reason)
	}
	if found.reason == delivery.NoReason {
		return nil, nil
	}
	return found, nil
}

// tryAgain returns the first of the endpoint's present expressions that fails for a logged event, and its error. ended is why the
// event's delivery ended. One that got past the filter is replayed without it. An event without its payload gives no error.
func (req *request) tryAgain(e *control.Endpoint, event *hookferryv1.Event, ended delivery.Reason) (delivery.Reason, error) {
	if len(event.GetData()) == 0 {
		return delivery.NoReason, nil
	}
	shaped, shapeErr := payload.Shape(req.versions(), e.Endpoint, event)
	if e.Filter != "" && shaped.Event != nil && !delivery.IsShapeError(ended) {
		if matches, err := filter.Matches(e.Filter, expr.NewEvent(shaped.Event)); err != nil {
			return delivery.FilterError, err
		} else if !matches {
			return delivery.NoReason, nil
		}
	}
	if shapeErr != nil {
		return payload.Reason(shapeErr), shapeErr
	}
	return delivery.NoReason, nil
}
