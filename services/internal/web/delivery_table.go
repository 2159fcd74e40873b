package web

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeliveryTable is the data of the template "delivery-table".
type DeliveryTable struct {
	Rows []DeliveryRow
	// WithEndpoints is false where all rows are one endpoint's.
	WithEndpoints bool
	// List goes into each row's link, so that the delivery's page leads back to the same filters.
	List string
}

// DeliveryRow is a row of a DeliveryTable.
type DeliveryRow struct {
	DeliveryView
	// Hit is set in the results of a search.
	Hit control.Hit
}

// deliveryTable is given the endpoints by id.
func (v Viewer) deliveryTable(ctx context.Context, deliveries []*deliverylog.Delivery, endpoints map[string]*control.Endpoint) (table DeliveryTable) {
	waits := v.Waits(ctx, deliveries)
	for _, d := range deliveries {
		row := DeliveryRow{DeliveryView: v.Delivery(d, endpoints[d.State.GetEndpointId()])}
		row.Wait = waits[d.State.GetId()]
		table.Rows = append(table.Rows, row)
	}
	return table
}
