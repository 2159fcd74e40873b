package web

import (
	"context"
	"errors"
	"slices"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// maxArrivals is how many of the deliveries that arrived under an event's id are searched for one of the same publication.
const maxArrivals = 50

// DeliveryDetail is what a delivery's page shows on either site. It is the data of the templates "attempts" and "delivery-payload".
type DeliveryDetail struct {
	Delivery DeliveryView
	// Latest is the event's pending or newest delivery to the endpoint. It may be Delivery.
	Latest DeliveryView
	// Other, unless it is nil, is another delivery that says where the event stands.
	Other *DeliveryView
	// Endpoint is nil if it was deleted.
	Endpoint *control.Endpoint
	Payload  payloadView
	// Attempts is newest first.
	Attempts []timelineEntry
}

// Detail reads one of the tenant's deliveries.
func (v Viewer) Detail(ctx context.Context, id string) (detail DeliveryDetail, _ error) {
	d, err := v.Control.Deliveries.Get(ctx, v.Tenant, id)
	if err != nil {
		return detail, err
	}
	e, err := v.Control.Endpoints.Get(ctx, v.Tenant, d.State.GetEndpointId())
	if _, deleted := errors.AsType[control.NotFoundError](err); err != nil && !deleted {
		return detail, err
	}
	latest, err := v.Control.Deliveries.Latest(ctx, d)
	if err != nil {
		return detail, err
	}
	detail = DeliveryDetail{
		Delivery: v.Delivery(d, e), Latest: v.Delivery(latest, e), Endpoint: e, Payload: v.viewPayload(d, e), Attempts: v.timelineOf(d, KindOf(d, e)),
	}
	detail.Delivery.Wait = v.Waits(ctx, []*deliverylog.Delivery{d})[id]
	detail.Other, err = v.otherDelivery(ctx, d, latest)
	return detail, err
}

// Replayable is false while any delivery of the event is pending, because the event could then arrive twice.
func (p DeliveryDetail) Replayable() bool {
	return p.Endpoint != nil && !p.Endpoint.Health.Disabled() && !p.Delivery.State.GetTest() &&
		!p.Delivery.PayloadRemoved && !p.Delivery.Pending() && !p.Latest.Pending()
}

// otherDelivery returns the delivery that says where d's event stands, or nil if d does. One that arrived counts for more than a later
// one that failed.
func (v Viewer) otherDelivery(ctx context.Context, d, latest *deliverylog.Delivery) (*DeliveryView, error) {
	other := latest
	if replayed := latest.State.GetReplayOf() != ""; replayed && d.State.GetStatus() != delivery.Delivered && latest.State.GetStatus() != delivery.Pending {
		arrived, err := v.Control.Deliveries.List(ctx, deliverylog.Filter{
			Tenant: v.Tenant, EndpointID: d.State.GetEndpointId(), EventID: d.Event.GetId(), Statuses: []delivery.Status{delivery.Delivered},
		}, storage.Page{Limit: maxArrivals})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(arrived.Items, func(a *deliverylog.Delivery) bool { return a.EventRef == d.EventRef }); i >= 0 {
			other = arrived.Items[i]
		}
	}
	if other.State.GetId() == d.State.GetId() {
		return nil, nil
	}
	return new(v.Delivery(other, nil)), nil
}
