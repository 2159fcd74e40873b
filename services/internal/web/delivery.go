package web

import (
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeletedEndpoint stands in for an endpoint's name.
const DeletedEndpoint = "A deleted endpoint"

// DeliveryView is a delivery as the templates show it.
type DeliveryView struct {
	*deliverylog.Delivery
	Href, EndpointName string
	// Last is nil before the first attempt.
	Last *AttemptView
	// Wait is for the caller to set, for a pending delivery.
	Wait     Wait
	audience Audience
}

// Delivery is given nil for a deleted endpoint.
func (v Viewer) Delivery(d *deliverylog.Delivery, e *control.Endpoint) DeliveryView {
	view := DeliveryView{Delivery: d, Href: v.href(d.State.GetId()), EndpointName: DeletedEndpoint, audience: v.Audience}
	if e != nil {
		view.EndpointName = e.Label()
	}
	if last := d.State.GetAttempt(); last != nil {
		view.Last = &AttemptView{Attempt: last, Href: view.Href, kind: KindOf(d, e), audience: v.Audience}
	}
	return view
}

var statusBadges = map[delivery.Status]Badge{
	delivery.Delivered: Good("Delivered"),
	delivery.Pending:   Warn("Pending"),
	delivery.Failed:    Bad("Failed"),
	delivery.Skipped:   Idle("Skipped"),
}

func (d DeliveryView) Badge() Badge    { return statusBadges[d.State.GetStatus()] }
func (d DeliveryView) Pending() bool   { return d.State.GetStatus() == delivery.Pending }
func (d DeliveryView) Succeeded() bool { return d.State.GetStatus() == delivery.Delivered }

// Unconverted reports whether its error is about the operator's expression, and not the partner's.
func (d DeliveryView) Unconverted() bool { return d.State.GetReason() == delivery.ConversionError }

// Standing completes a sentence about the delivery.
func (d DeliveryView) Standing() string {
	switch d.State.GetStatus() {
	case delivery.Delivered:
		return "has arrived"
	case delivery.Pending:
		return "is still pending"
	}
	return "did not arrive"
}
