package portal

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

type deliveryPage struct {
	Layout
	Delivery deliveryView
	// Latest is the event's pending or newest delivery to the endpoint. It may be Delivery.
	Latest deliveryView
	// Other, unless it is nil, is another delivery that says where the event stands.
	Other *deliveryView
	// Endpoint is nil if it was deleted.
	Endpoint *control.Endpoint
	Payload  payloadView
	// Attempts is newest first.
	Attempts []timelineEntry
	// FilterProblem is the error that the endpoint's current filter gives, for a delivery that a filter error skipped.
	FilterProblem string
	// For a delivery that an expression ended, TransformFails is set if the current transform fails for its event, and
	// Corrected if a body can be made of it now.
	TransformFails, Corrected bool
}

func showDelivery(req *request) error {
	d, err := req.Control.Deliveries.Get(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	page := deliveryPage{Layout: req.layout(d.Event.GetType(), "deliveries")}

	var endpointName string
	page.Endpoint, err = req.endpoint(d.State.GetEndpointId())
	if err == nil {
		endpointName = nameOf(page.Endpoint)
	} else if _, deleted := errors.AsType[control.NotFoundError](err); !deleted {
		return err
	}
	page.Delivery = req.viewDelivery(d, endpointName)
	if d.State.GetStatus() == delivery.Pending {
		brought, _ := req.Control.Deliveries.BroughtForward(req.ctx, d) // Without Redis, the log has to do.
		page.Delivery.Wait = waitOf(d, page.Endpoint, brought[d.State.GetId()])
	}
	latest, err := req.Control.Deliveries.Latest(req.ctx, d)
	if err != nil {
		return err
	}
	page.Latest = req.viewDelivery(latest, endpointName)
	if page.Other, err = req.otherDelivery(d, latest); err != nil {
		return err
	}

	page.Payload, page.Attempts = req.viewPayload(d, page.Endpoint), timelineOf(d)

	// The log keeps only that a filter had an error. A cancellation replaces the reason, and the endpoint's page may still link here for it.
	if ended := d.State.GetReason(); (delivery.IsExpressionError(ended) || ended == delivery.Cancelled) && page.Endpoint != nil {
		reason, err := req.tryAgain(page.Endpoint, d.Event, ended)
		if reason == delivery.FilterError {
			page.FilterProblem = err.Error()
		}
		page.TransformFails = reason == delivery.TransformError
		page.Corrected = err == nil && delivery.IsShapeError(ended)
	}
	return req.show("delivery", page)
}
