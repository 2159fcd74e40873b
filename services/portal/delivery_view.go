package portal

import (
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

const deletedEndpoint = "A deleted endpoint"

type deliveryTable struct {
	Rows []deliveryView
	// WithEndpoints is false where all rows are one endpoint's.
	WithEndpoints bool
	// List goes into each row's link, so that the delivery's page leads back to the same filters.
	List string
}

// deliveryView is a delivery as the templates show it.
type deliveryView struct {
	*deliverylog.Delivery
	Href, EndpointName string
	// Last is nil before the first attempt.
	Last *attemptView
	// Wait is set for a pending delivery.
	Wait wait
	// Hit is set in the results of a search.
	Hit control.Hit
}

// viewDelivery is given nil for a deleted endpoint.
func (req *request) viewDelivery(d *deliverylog.Delivery, e *control.Endpoint) deliveryView {
	view := deliveryView{Delivery: d, Href: req.path("/deliveries/" + d.State.GetId()), EndpointName: deletedEndpoint, Last: req.lastAttempt(d, e)}
	if e != nil {
		view.EndpointName = nameOf(e)
	}
	return view
}

// deliveryTable is given the endpoints by id.
func (req *request) deliveryTable(deliveries []*deliverylog.Delivery, endpoints map[string]*control.Endpoint) (table deliveryTable) {
	waits := req.waits(deliveries)
	for _, d := range deliveries {
		row := req.viewDelivery(d, endpoints[d.State.GetEndpointId()])
		row.Wait = waits[d.State.GetId()]
		table.Rows = append(table.Rows, row)
	}
	return table
}

var statusBadges = map[delivery.Status]web.Badge{
	delivery.Delivered: web.Good("Delivered"),
	delivery.Pending:   web.Warn("Pending"),
	delivery.Failed:    web.Bad("Failed"),
	delivery.Skipped:   web.Idle("Skipped"),
}

func (d deliveryView) Badge() web.Badge { return statusBadges[d.State.GetStatus()] }
func (d deliveryView) Pending() bool    { return d.State.GetStatus() == delivery.Pending }
func (d deliveryView) Succeeded() bool  { return d.State.GetStatus() == delivery.Delivered }

// Unconverted reports whether its error is about the operator's expression, and not the partner's.
func (d deliveryView) Unconverted() bool { return d.State.GetReason() == delivery.ConversionError }
