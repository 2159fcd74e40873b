package console

import (
	"cmp"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

var deliveryRoutes = []route{
	ofTenant("GET /deliveries/{id}", control.ScopeRead, showDelivery),
	ofTenant("GET /deliveries/{id}/give-up", control.ScopeAdmin, confirmGivingUp),
	ofTenant("POST /deliveries/{id}/give-up", control.ScopeAdmin, perform(web.Viewer.GiveUp)),
}

var deliveryNotices = notices{"sent": "The event was queued for this endpoint. This is its delivery."}

type deliveryPage struct {
	Layout
	web.DeliveryDetail
	// EndpointHref is empty if the endpoint was deleted.
	EndpointHref string
}

func showDelivery(req *request) error {
	detail, err := req.viewer(req.tenant()).Detail(req.ctx, req.id())
	if err != nil {
		return err
	}
	page := deliveryPage{Layout: req.layoutAfter(deliveryNotices, "Delivery of "+detail.Delivery.Event.GetType(), "tenants"), DeliveryDetail: detail}
	page.Notice = cmp.Or(page.Notice, web.Notices[req.query("done")])
	if e := detail.Endpoint; e != nil {
		page.EndpointHref = base + endpointPath(e.Tenant, e.ID)
	}
	return req.show("delivery", page)
}

type giveUpPage struct {
	Layout
	web.GivingUp
}

func confirmGivingUp(req *request) error {
	question, err := req.viewer(req.tenant()).GivingUp(req.ctx, req.id())
	if err != nil {
		return err
	}
	return req.show("give_up", giveUpPage{req.layout("Give up this delivery?", "tenants"), question})
}
