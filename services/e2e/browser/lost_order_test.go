//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// inquiry is support's way from "we never got order 1042" to its arrival.
type inquiry struct {
	tab
	system *rig.System
	clicks int
}

func (q *inquiry) follow(selector string) {
	q.t.Helper()
	q.clicks++
	q.tab.follow(selector)
}

// find searches all tenants for the order, and opens the result that names the tenant.
func (q *inquiry) find(tenant *rig.Tenant, results, path string) {
	q.t.Helper()
	q.open(q.system.ConsoleURL() + "/")
	q.tabTo("#find-q")
	q.press("order 1042")
	q.follow("#find")
	link := fmt.Sprintf(`%s a[href$=%q]`, results, path)
	q.await(element(link))
	assert.Contains(q.t, q.text("tr:has("+strings.TrimPrefix(link, results)+")"), tenant.Name)
	q.follow(link)
}

const foundEvents, foundDeadLetters = "#found-events", "#found-dead-letters"

func TestSupportGetsFromALostOrderToItsCauseAndItsArrival(t *testing.T) {
	t.Parallel()
	s, browser := start(t), newTab(t)
	support := rig.Decode[struct{ Key string }](t, s.Call(t, "POST /v1/keys", `{"name": "Support desk", "scopes": ["support"]}`), http.StatusCreated).Key
	// publish returns the path of the event's page.
	publish := func(tenant *rig.Tenant, eventType string) string {
		tenant.Post(tenant.KeyedEvent(eventType, "pay-5521", order, "1042"))
		return "/events/" + tenant.AwaitRef("pay-5521")
	}
	for _, c := range []struct {
		cause, key string
		inquire    func(q *inquiry, tenant *rig.Tenant, url string)
	}{
		{"not subscribed", support, func(q *inquiry, tenant *rig.Tenant, url string) {
			tenant.CreateEndpoint(url, `"event_types": ["order.payed"]`)
			q.find(tenant, foundEvents, publish(tenant, "order.paid"))
			q.awaitText(".reason", "It is not subscribed to order.paid. It subscribes to order.payed")
			q.follow(".send")
		}},
		{"filtered out", support, func(q *inquiry, tenant *rig.Tenant, url string) {
			tenant.CreateEndpoint(url, `"filter": "data.order_id == 'other'"`)
			q.find(tenant, foundEvents, publish(tenant, "order.paid"))
			q.awaitText(".reason", "Its filter is false for this event")
			q.awaitText(".filter", "data.order_id == 'other'")
			q.follow(".send")
		}},
		{"created later", support, func(q *inquiry, tenant *rig.Tenant, url string) {
			path := publish(tenant, "order.paid")
			tenant.CreateEndpoint(url)
			q.find(tenant, foundEvents, path)
			q.awaitText(".reason", "It was created after the event was received")
			q.follow(".send")
		}},
		{"a hidden type", rig.APIKey, func(q *inquiry, tenant *rig.Tenant, url string) {
			tenant.CreateEndpoint(url)
			q.find(tenant, foundEvents, publish(tenant, "ledger.adjusted"))
			q.awaitText(".reason", "The config file hides ledger.adjusted from this tenant")
			q.follow(".send-hidden")
			q.awaitText("#consequence", "from "+tenant.Name)
			q.follow("#confirm")
		}},
		{"a tenant spelled differently", rig.APIKey, func(q *inquiry, tenant *rig.Tenant, url string) {
			tenant.CreateEndpoint(url)
			misspelt := s.Tenant(q.t, strings.ToUpper(tenant.Name))
			q.find(misspelt, foundEvents, publish(misspelt, "order.paid"))
			q.awaitText("#no-endpoints", "The tenant may be spelled differently")
			q.follow(".publish-copy")
			q.awaitText("#receivers", url)
			q.follow("#confirm")
			q.awaitText("#similar-tenants", "It has an event with this id and type")
		}},
		{"a dead letter", rig.APIKey, func(q *inquiry, tenant *rig.Tenant, url string) {
			tenant.CreateEndpoint(url)
			s.Produce(q.t, tenant.KeyedEvent("order paid", "pay-5521", order, "1042"))
			q.find(tenant, foundDeadLetters, "/dead-letters/"+s.AwaitDeadLetters(q.t, 1)[0].ID)
			q.awaitText("#reason", "type")
			q.fill("#value", strings.Replace(q.value("#value"), "order paid", "order.paid", 1))
			q.follow("#correct")
		}},
	} {
		t.Run(c.cause, func(t *testing.T) {
			q, receiver := &inquiry{tab: tab{t, browser.ctx, browser.outage}, system: s}, rig.NewReceiver(t, http.StatusOK)
			call(q.tab, network.ClearBrowserCookies, cdp.Empty{})
			q.signIn(s, c.key)
			c.inquire(q, s.NewTenant(t), receiver.URL)
			require.Contains(t, receiver.Await(1)[0].Body, "ord_1042")
			assert.Less(t, q.clicks, 5)
		})
	}
}
