package portal

import (
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/web"
)

type deliveryPage struct {
	Layout
	web.DeliveryDetail
	// FilterProblem is the error that the endpoint's current filter gives, for a delivery that a filter error skipped.
	FilterProblem string
	// For a delivery that an expression ended, TransformFails is set if the current transform fails for its event, and
	// Corrected if a body can be made of it now.
	TransformFails, Corrected bool
}

func showDelivery(req *request) error {
	detail, err := req.viewer().Detail(req.ctx, req.id())
	if err != nil {
		return err
	}
	d := detail.Delivery
	page := deliveryPage{Layout: req.layout(d.Event.GetType(), "deliveries"), DeliveryDetail: detail}
	// The log keeps only that a filter had an error. A cancellation replaces the reason, and the endpoint's page may still link here for it.
	if ended := d.State.GetReason(); (delivery.IsExpressionError(ended) || ended == delivery.Cancelled) && page.Endpoint != nil {
		reason, err := req.viewer().TryAgain(page.Endpoint, d.Event, ended)
		if reason == delivery.FilterError {
			page.FilterProblem = err.Error()
		}
		page.TransformFails = reason == delivery.TransformError
		page.Corrected = err == nil && delivery.IsShapeError(ended)
	}
	return req.show("delivery", page)
}
