package portal

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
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

	page.Endpoint, err = req.endpoint(d.State.GetEndpointId())
	if _, deleted := errors.AsType[control.NotFoundError](err); err != nil && !deleted {
		return err
	}
	page.Delivery = req.viewDelivery(d, page.Endpoint)
	if d.State.GetStatus() == delivery.Pending {
		page.Delivery.Wait = req.waits([]*deliverylog.Delivery{d})[d.State.GetId()]
	}
	latest, err := req.Control.Deliveries.Latest(req.ctx, d)
	if err != nil {
		return err
	}
	page.Latest = req.viewDelivery(latest, page.Endpoint)
	if page.Other, err = req.otherDelivery(d, latest); err != nil {
		return err
	}

	page.Payload, page.Attempts = req.viewPayload(d, page.Endpoint), timelineOf(d, kindOf(d, page.Endpoint))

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
