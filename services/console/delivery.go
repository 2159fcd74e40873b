package console

import (
	"errors"
	"strconv"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

var deliveryNotices = notices{
	"sent":             "The event was queued for this endpoint. This is its delivery.",
	"replayed":         "The event was queued again. This is the replay.",
	"already-replayed": "The event has just been replayed, so nothing more was sent.",
	"tried":            "The next attempt was brought forward.",
	"not-tried":        "The delivery had moved on, so no attempt was added.",
}

type deliveryPage struct {
	Layout
	web.DeliveryDetail
	TenantHref, EndpointHref string
}

func showDelivery(req *request) error {
	detail, err := req.viewer(req.tenant()).Detail(control.ForNotices(req.ctx), req.id())
	if err != nil {
		return err
	}
	return req.show("delivery", deliveryPage{
		Layout: req.layoutAfter(deliveryNotices, "Delivery of "+detail.Delivery.Event.GetType(), "tenants"), DeliveryDetail: detail,
		TenantHref: tenantPageOf(req.tenant()), EndpointHref: endpointPageOf(detail.Endpoint),
	})
}

// Both forms carry what their page showed, so that a second click or a second tab sends nothing more.

func replayDelivery(req *request) error {
	replay, err := req.Control.Deliveries.ReplayOnce(control.ForNotices(req.ctx), req.tenant(), req.id(), req.form("latest"))
	if errors.Is(err, control.ErrReplayedMeanwhile) {
		return req.redirectToDelivery(req.id(), "already-replayed")
	} else if err != nil {
		return err
	}
	return req.redirectToDelivery(replay.State.GetId(), "replayed")
}

func tryDeliveryNow(req *request) error {
	attempts, err := strconv.ParseInt(req.form("attempts"), 10, 32)
	if err != nil {
		attempts = -1 // It matches no delivery.
	}
	switch tried, err := req.Control.Deliveries.TryNow(control.ForNotices(req.ctx), req.tenant(), req.id(), int32(attempts)); {
	case err != nil:
		return err
	case !tried:
		return req.redirectToDelivery(req.id(), "not-tried")
	}
	return req.redirectToDelivery(req.id(), "tried")
}

func (req *request) redirectToDelivery(id, done string) error {
	return req.redirect("/tenants/" + req.tenant() + "/deliveries/" + id + "?done=" + done)
}
