package portal

import "github.com/hookferry/hookferry/services/internal/web"

type waitingKeysPage struct {
	EndpointLayout
	Keys web.WaitingKeys
}

func listWaitingKeys(req *request) error {
	layout, err := req.endpointLayout("keys")
	if err != nil {
		return err
	}
	keys, err := req.viewer().WaitingKeys(req.ctx, layout.Endpoint)
	if err != nil {
		return err
	}
	return req.show("waiting_keys", waitingKeysPage{layout, keys})
}

type giveUpPage struct {
	Layout
	web.GivingUp
}

func confirmGivingUp(req *request) error {
	question, err := req.viewer().GivingUp(req.ctx, req.id())
	if err != nil {
		return err
	}
	return req.show("give_up", giveUpPage{req.layout("Give up this delivery?", "endpoints"), question})
}
