package portal

import (
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

type deliveryTable struct {
	Rows []deliveryView
	// WithEndpoints is false where all rows are one endpoint's.
	WithEndpoints bool
	// List goes into each row's link, so that the delivery's page leads back to the same filters.
	List string
}

// deliveryView is a row of a deliveryTable.
type deliveryView struct {
	web.DeliveryView
	// Hit is set in the results of a search.
	Hit control.Hit
}

func (req *request) viewer() web.Viewer {
	return web.Viewer{Control: req.Control, Audience: web.Partners, Tenant: req.link.Tenant, Base: req.path("")}
}

// viewDelivery is given nil for a deleted endpoint.
func (req *request) viewDelivery(d *deliverylog.Delivery, e *control.Endpoint) deliveryView {
	return deliveryView{DeliveryView: req.viewer().Delivery(d, e)}
}

// deliveryTable is given the endpoints by id.
func (req *request) deliveryTable(deliveries []*deliverylog.Delivery, endpoints map[string]*control.Endpoint) (table deliveryTable) {
	waits := req.viewer().Waits(req.ctx, deliveries)
	for _, d := range deliveries {
		row := req.viewDelivery(d, endpoints[d.State.GetEndpointId()])
		row.Wait = waits[d.State.GetId()]
		table.Rows = append(table.Rows, row)
	}
	return table
}
