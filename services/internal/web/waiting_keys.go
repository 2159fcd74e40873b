package web

import (
	"context"
	"errors"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// WaitingKeys is a page of an endpoint's ordering keys that wait, as the template "waiting-keys" shows it.
type WaitingKeys struct {
	Endpoint EndpointView
	Keys     storage.List[control.WaitingKey]
	Pager    Pager
}

// WaitingKeys reads the page that the URL asks for.
func (v Viewer) WaitingKeys(ctx context.Context, e EndpointView) (WaitingKeys, error) {
	keys, err := v.Control.Deliveries.WaitingKeys(ctx, v.Tenant, e.ID, v.page())
	return WaitingKeys{Endpoint: e, Keys: keys, Pager: NewPager(v.URL, keys.Next)}, err
}

// GivingUp is the question before a delivery is given up, as the template "giving-up" shows it.
type GivingUp struct {
	Endpoint EndpointView
	Delivery DeliveryView
	// Key is nil unless the delivery waits in one.
	Key *control.WaitingKey
}

// GivingUp reads what the question needs.
func (v Viewer) GivingUp(ctx context.Context, id string) (question GivingUp, _ error) {
	d, err := v.Control.Deliveries.Get(ctx, v.Tenant, id)
	if err != nil {
		return question, err
	}
	e, err := v.Control.Endpoints.Get(ctx, v.Tenant, d.State.GetEndpointId())
	if err != nil {
		return question, err
	}
	keys, err := v.Control.Deliveries.InLine(ctx, d)
	if err != nil {
		return question, err
	}
	if key, waits := keys[id]; waits {
		question.Key = &key
	}
	question.Delivery = v.Delivery(d, e)
	question.Endpoint, err = v.Endpoint(ctx, e)
	return question, err
}

// GiveUp is an Action. It names one delivery, so a second click cannot give up the key's next.
func (v Viewer) GiveUp(ctx context.Context, id string, _ url.Values) (string, error) {
	d, err := v.Control.Deliveries.GiveUp(ctx, v.Tenant, id)
	if errors.Is(err, control.ErrNotInLine) {
		return "/deliveries/" + id + "?done=not-given-up", nil
	} else if err != nil {
		return "", err
	}
	return "/endpoints/" + d.State.GetEndpointId() + "?done=given-up", nil
}
