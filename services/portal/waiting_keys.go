package portal

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/web"
)

// overviewKeys is how many waiting keys an endpoint's overview lists.
const overviewKeys = 10

type waitingKeysPage struct {
	EndpointLayout
	Keys  storage.List[control.WaitingKey]
	Pager web.Pager
}

func listWaitingKeys(req *request) error {
	layout, err := req.endpointLayout("keys")
	if err != nil {
		return err
	}
	keys, err := req.Control.Deliveries.WaitingKeys(req.ctx, req.link.Tenant, req.id(), storage.Page{Before: req.query("cursor"), Limit: pageRows})
	if err != nil {
		return err
	}
	return req.show("waiting_keys", waitingKeysPage{EndpointLayout: layout, Keys: keys, Pager: web.NewPager(req.r.URL, keys.Next)})
}

type giveUpPage struct {
	EndpointLayout
	Delivery deliveryView
	// Key is nil unless the delivery waits in one.
	Key *control.WaitingKey
}

func confirmGivingUp(req *request) error {
	d, err := req.Control.Deliveries.Get(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	e, err := req.endpoint(d.State.GetEndpointId())
	if err != nil {
		return err
	}
	keys, err := req.Control.Deliveries.InLine(req.ctx, d)
	if err != nil {
		return err
	}
	page := giveUpPage{Delivery: req.viewDelivery(d, e)}
	if key, waits := keys[req.id()]; waits {
		page.Key = &key
	}
	if page.EndpointLayout, err = req.layoutOf(e, ""); err != nil {
		return err
	}
	page.Title = "Give up this delivery?"
	return req.show("give_up", page)
}

// giveUpDelivery names one delivery, so a second click cannot give up the key's next.
func giveUpDelivery(req *request) error {
	d, err := req.Control.Deliveries.GiveUp(req.ctx, req.link.Tenant, req.id())
	if errors.Is(err, control.ErrNotInLine) {
		return req.redirect("/deliveries/" + req.id() + "?done=not-given-up")
	} else if err != nil {
		return err
	}
	return req.redirect("/endpoints/" + d.State.GetEndpointId() + "?done=given-up")
}
