//go:build browser

package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestAnEventsPagesAreAccessibleAndKeepTextAsText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)>`
	s, b := start(t), newTour(t)
	acme, working, failing := s.Tenant(t, "acme"), rig.NewReceiver(t, http.StatusOK), rig.NewReceiver(t, http.StatusBadGateway)
	acme.CreateEndpoint(working.URL, `"description": "Order service"`)
	refusing := acme.CreateEndpoint(failing.URL, quick, `"description": "Warehouse", "event_types": ["order.*"]`)
	waiting := acme.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"description": "Accounting"`)
	acme.Switch(waiting.ID, "pause")
	acme.CreateEndpoint(working.URL, `"description": "`+markup+`", "event_types": ["orders.paid", "shipment.*"]`)
	acme.CreateEndpoint(working.URL, `"description": "Large orders", "filter": "data.order_id == '`+markup+`'"`)
	acme.Post(acme.KeyedEvent("order.paid", "pay-5521", order, "1042", markup))
	acme.Post(acme.Event("ledger.adjusted", "adj-17", order))
	failed := acme.AwaitOne("status=failed")
	acme.AwaitOne("status=delivered")
	acme.CreateEndpoint(working.URL, `"description": "Analytics"`)
	misspelt, unknown := s.Tenant(t, "Acme"), s.Tenant(t, "initech")
	misspelt.Post(misspelt.Event("order.paid", "pay-5522", order))
	unknown.Publish("pay-7")
	pageOf := func(tenant *rig.Tenant, id string) string { return s.ConsoleURL() + "/events/" + tenant.AwaitRef(id) }
	b.signIn(s, rig.APIKey)

	b.visit("event-misspelt-tenant", pageOf(misspelt, "pay-5522"), "may be spelled differently")
	b.follow(".publish-copy")
	b.inspect("event-copy", "It will go to 4 endpoints")
	b.visit("event-hidden", pageOf(acme, "adj-17"), "This type is hidden")
	b.follow(".send-hidden")
	b.inspect("event-send-hidden", "Send a hidden type?")
	removal := pageOf(unknown, "pay-7")
	unknown.Call("DELETE /events/pay-7/payload", "")
	b.visit("event-no-endpoints", removal, "The payload was removed")

	b.visit("event", pageOf(acme, "pay-5521"), "because its endpoint is paused")
	assert.Zero(t, b.count("main img"))
	b.follow("#" + refusing.ID + " .deliveries-made a")
	b.inspect("console-delivery", failed.ID)

	failing.RespondWith(http.StatusOK)
	b.follow(".replay")
	b.awaitText("#standing", "It was delivered")
	b.follow("#event")
	b.awaitText("#"+refusing.ID, "Replay")
	assert.Equal(t, "Delivered", b.text("#"+refusing.ID+" .badge"))
	acme.Switch(waiting.ID, "resume")
	b.awaitText("#"+waiting.ID, "It was delivered")
}
