package web

import (
	"context"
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

// ExpressionError is a delivery that was not sent, because a conversion, the filter or the transform failed for its event.
// The methods take nil.
type ExpressionError struct {
	ID, Href string
	At       time.Time
	reason   delivery.Reason
}

func (x *ExpressionError) InFilter() bool    { return x != nil && x.reason == delivery.FilterError }
func (x *ExpressionError) InTransform() bool { return x != nil && x.reason == delivery.TransformError }

// InConversion is the one that the operator must correct.
func (x *ExpressionError) InConversion() bool {
	return x != nil && x.reason == delivery.ConversionError
}

// latestExpressionError returns the endpoint's latest of the last day, or nil if it has been corrected since.
func (v Viewer) latestExpressionError(ctx context.Context, e EndpointView) (*ExpressionError, error) {
	id, onlyFilters := e.LastDay.FilterErrorID, e.Transform == "" && v.Control.EventTypes.Versions == nil
	if id == "" || onlyFilters && e.Filter == "" {
		return nil, nil
	}
	found := &ExpressionError{ID: id, Href: v.href(id), reason: delivery.FilterError}
	found.At, _ = ids.Delivery.Time(id)
	edited := e.UpdatedAt.After(found.At)
	if onlyFilters && !edited {
		return found, nil
	}
	d, err := v.Control.Deliveries.Get(ctx, e.Tenant, id)
	if _, expired := errors.AsType[control.NotFoundError](err); expired {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// A conversion is corrected without an edit, and a cancellation replaces the reason.
	if found.reason = d.State.GetReason(); edited || !found.InFilter() && !found.InTransform() {
		found.reason, _ = v.TryAgain(e.Endpoint, d.Event, found.reason)
	}
	if found.reason == delivery.NoReason {
		return nil, nil
	}
	return found, nil
}

// TryAgain returns the first of the endpoint's present expressions that fails for a logged event, and its error. ended is why the
// event's delivery ended. One that got past the filter is replayed without it. An event without its payload gives no error.
func (v Viewer) TryAgain(e *control.Endpoint, event *hookferryv1.Event, ended delivery.Reason) (delivery.Reason, error) {
	if len(event.GetData()) == 0 {
		return delivery.NoReason, nil
	}
	shaped, shapeErr := payload.Shape(v.Control.EventTypes.Versions, e.Endpoint, event)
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
