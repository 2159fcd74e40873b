//go:build browser

package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// searchFor types in the search box, and presses Enter.
func (b tab) searchFor(text string) {
	b.t.Helper()
	b.fill("#q", "")
	b.tabTo("#q")
	b.press(text)
	b.navigateBy(func() { b.press(kb.Enter) })
}

func TestTheSearchBoxFindsAnOrder(t *testing.T) {
	t.Parallel()
	const markup = `<b>x</b> & "y" #1?`
	s, b := start(t), newTour(t)
	tenant := s.NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"description": "Order service"`)
	tenant.Post(tenant.KeyedEvent("order.paid", "pay-5521", order, "1042", "kim.lee@example.com", markup))
	tenant.Post(tenant.KeyedEvent("shipment.created", "shp-2210", order, "JD014600003828"))
	tenant.Post(tenant.KeyedEvent("order.paid", "pay-5522", `{"order_id":"ord_1043"}`, "1043", "jo@example.com"))
	tenant.Await(3, "status=delivered")
	b.open(tenant.Link(`{"read_only": true}`).URL)
	b.visit("deliveries-keys", tenant.PortalURL()+"/deliveries", "jo@example.com")

	b.searchFor("order 1042")
	assert.Equal(t, []string{"Matches the search key 1042", "Matches text in the payload"},
		evaluate[[]string](b.tab, `[...document.querySelectorAll(".match")].map(e => e.textContent)`))
	assert.Zero(t, b.count("[data-live]"), "a live update would search again")
	b.inspect("search", "Clear search")

	b.fill("[name=event_type]", "order.paid")
	b.follow("#filter")
	require.Equal(t, 1, b.count("tbody tr"))
	b.follow(".row-link")
	b.inspect("delivery-keys", markup)
	b.follow(".back")
	assert.Equal(t, "order 1042", b.value("#q"))

	b.searchFor("jd0146")
	assert.Equal(t, "order.paid", b.value("[name=event_type]"))
	b.inspect("search-no-match", "No deliveries match “jd0146”")
	b.searchFor("jd014600003828")
	b.follow("#search-all")
	assert.Contains(t, b.text("tbody"), "shp-2210")

	// A link from before there was a search box.
	b.open(tenant.PortalURL() + "/endpoints/" + e.ID + "/deliveries?event_id=pay-5521")
	assert.Equal(t, "pay-5521", b.value("#q"))
	require.Equal(t, 1, b.count("tbody tr"))
	b.follow(".row-link")
	b.followByKeyboard("#search-keys a:last-child")
	assert.Equal(t, markup, b.value("#q"))
	assert.Equal(t, markup, b.text("mark"))
	assert.Zero(t, b.count("b"))
}

func TestASearchThatStoppedEarlyOffersOlderPayloads(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	tenant := s.NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"description": "Order service"`)
	newest, oldest := tenant.RecordLongLog(s.Store(t), e)
	b.open(tenant.Link("").URL)
	b.visit("search-stopped-early", tenant.PortalURL()+"/endpoints/"+e.ID+"/deliveries?q=a-1042&status=delivered", "have not been searched yet")
	assert.Equal(t, 1, b.count("#"+newest))

	for b.count("#"+oldest) == 0 {
		b.followByKeyboard("#search-older")
	}
	assert.Equal(t, 1, b.count("tbody tr"))
	assert.Equal(t, "delivered", b.value("[name=status]"))
}

func TestAnOpenPageLosesARemovedPayload(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusBadRequest).URL, `"description": "Order service"`)
	tenant.Post(tenant.KeyedEvent("order.paid", "pay-5521", order, "1042"))
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries/" + tenant.AwaitOne("status=failed").ID)
	require.Equal(t, 3, b.count("#payload, #replay, #copy-curl"))

	require.Equal(t, http.StatusOK, tenant.Call("DELETE /events/pay-5521/payload", "").Status)
	b.inspect("delivery-payload-removed", "Its payload has been removed, so it cannot be replayed")
	assert.Zero(t, b.count("#payload, #replay, #copy-curl"))
	assert.NotContains(t, b.text("main"), "MUG-BLUE")
}
