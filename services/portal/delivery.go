package portal

import (
	"errors"
	"html/template"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
)

// repeatedPayloadBytes is the largest payload that is repeated in each attempt's request body.
const repeatedPayloadBytes = 4 << 10

type deliveryPage struct {
	Layout
	Delivery deliveryView
	// Latest is the event's pending or newest delivery to the endpoint. It may be Delivery.
	Latest deliveryView
	// Other, unless it is nil, is another delivery that says where the event stands.
	Other *deliveryView
	// Endpoint is nil if it was deleted.
	Endpoint *control.Endpoint
	Payload  template.HTML
	// Attempts is newest first.
	Attempts []timelineEntry
	// FilterProblem is the error that the endpoint's current filter gives, for a delivery that a filter error skipped.
	FilterProblem string
}

type timelineEntry struct {
	attemptView
	RequestBody string
}

// filterProblem evaluates the filter again, because the log keeps only that there was an error. That needs the payload.
func filterProblem(expression string, e *hookferryv1.Event) string {
	if expression == "" || len(e.GetData()) == 0 {
		return ""
	}
	if _, err := filter.Matches(expression, expr.NewEvent(e)); err != nil {
		return err.Error()
	}
	return ""
}

func showDelivery(req *request) error {
	d, err := req.Control.Deliveries.Get(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	payload := string(d.Event.GetData())
	page := deliveryPage{Layout: req.layout(d.Event.GetType(), "deliveries"), Payload: prettyJSON(payload)}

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

	// A cancellation replaces the reason, and the endpoint's page may still link here for the error.
	if reason := d.State.GetReason(); (reason == delivery.FilterError || reason == delivery.Cancelled) && page.Endpoint != nil {
		page.FilterProblem = filterProblem(page.Endpoint.Filter, d.Event)
	}
	if d.PayloadRemoved {
		payload = "…the body was removed…"
	} else if len(payload) > repeatedPayloadBytes {
		payload = "…the payload…"
	}
	for _, attempt := range slices.Backward(d.Attempts) {
		page.Attempts = append(page.Attempts, timelineEntry{attemptView{Attempt: attempt}, bodyOf(attempt.GetRequest(), payload)})
	}
	return req.show("delivery", page)
}

func bodyOf(request *hookferryv1.AttemptRequest, payload string) string {
	return string(request.GetBodyPrefix()) + payload + string(request.GetBodySuffix())
}
