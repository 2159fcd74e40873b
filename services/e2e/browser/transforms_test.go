//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// enter replaces a field's text, and tells the page as typing would.
func (b tab) enter(selector, text string) {
	b.t.Helper()
	b.fill(selector, text)
	evaluate[bool](b, element(selector)+`.dispatchEvent(new Event("input", {bubbles: true}))`)
}

func TestAPartnerPreviewsATransformAndCorrectsItAfterAFailure(t *testing.T) {
	t.Parallel()
	tenant, b, receiver := start(t).NewTenant(t), newTour(t), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"description": "Ledger"`)
	page := tenant.PortalURL() + "/endpoints/" + e.ID
	tenant.Post(tenant.Event("order.paid", "plain", order))
	tenant.AwaitOne("status=delivered")
	b.open(tenant.Link("").URL)
	b.open(page)
	assert.NotContains(t, strings.ToLower(b.text("main")), "version")

	b.follow("#edit")
	assert.Zero(t, b.count("#transform-editor[open], #payload_version, .use-preset"))
	b.click("#transform-editor summary")
	b.awaitText("#preview-input", `"id": "plain"`)
	b.enter("#transform", "{\n  \"sum\": total}")
	b.awaitText("#preview-problem", "Line 2, column 10: total is unknown")
	b.click("#preview-problem a")
	assert.Equal(t, 11, evaluate[int](b.tab, "document.activeElement.selectionStart"))
	b.picture("transform-mistake")

	// The response to the first text is held until the second is shown.
	evaluate[bool](b.tab, `(send => window.fetch = async (url, options) => {
		const response = await send(url, {...options, signal: null});
		if (!options.body?.get("transform").includes("stale")) return response;
		const text = await response.text();
		await new Promise(resolve => window.release = resolve);
		return {status: 200, text: async () => text};
	})(window.fetch.bind(window)), true`)
	b.enter("#transform", `"stale"`)
	b.await("window.release")
	const reshaped = `{"z":19.90,"a":12345678901234567890}`
	b.enter("#transform", `{"z": data.total, "a": data.ledger_entry}`)
	b.awaitText("#preview-result", "19.90")
	evaluate[bool](b.tab, "release(), new Promise(resolve => setTimeout(resolve, 0, true))")
	assert.Equal(t, reshaped, strings.Join(strings.Fields(b.text("#preview-result")), ""))
	b.awaitText("#preview-status", "The transform works for this event")
	b.picture("transform-editor")
	tenant.Patch(e.ID, `{"transform": "data.elsewhere"}`)
	b.follow("#save")
	assert.Contains(t, b.text("#transform-problem code"), "data.elsewhere")
	b.follow("#save")
	assert.Contains(t, b.text("#stored-transform"), "data.ledger_entry")

	tenant.Post(tenant.Event("order.paid", "reshaped", order))
	assert.Equal(t, reshaped, receiver.Await(2)[1].Body)
	sent := tenant.PortalURL() + "/deliveries/" + tenant.AwaitOne("status=delivered&event_id=reshaped").ID
	tenant.Publish("lacking")
	b.open(tenant.PortalURL() + "/")
	b.awaitText(".health .badge", "Transform error")
	b.picture("endpoints-transform-error")
	b.follow("#" + e.ID)
	b.awaitText("main", "Correct the transform first")
	b.picture("endpoint-transform-error")
	b.follow("#transform-error")
	b.inspect("delivery-transform-error", "ledger_entry")
	b.follow("#correct-transform")
	assert.Contains(t, b.text("#preview-input"), `"id": "lacking"`)
	assert.Regexp(t, `^Line 1, column \d+: .*ledger_entry`, b.text("#preview-problem"))
	b.enter("#transform", `{"sum": data.total}`)
	b.follow("#save")
	assert.NotContains(t, b.text("h1"), "Transform error")
	b.follow("#recover")
	assert.Equal(t, `{"sum":1999}`, receiver.Await(3)[2].Body)

	b.open(sent)
	b.picture("delivery-transformed")
	assert.Equal(t, reshaped, strings.Join(strings.Fields(b.text("#sent-body")), ""))
	assert.Contains(t, b.text("#payload"), "ord_1042")
	b.open(sent + "/curl")
	assert.Contains(t, b.text("#curl"), `--data-raw '{"sum":19.90}'`)
	assert.Contains(t, b.text("#curl-advice"), "differs from the one that was sent")

	tenant.Patch(e.ID, `{"transform": "data.nothing"}`)
	b.open(page)
	b.fill("#example", "order.paid")
	b.follow("#test")
	assert.Regexp(t, `(?s)The test was not sent.*nothing`, b.text("#test-result"))
	b.picture("endpoint-test-not-sent")
}

// The tenant gets no event and sends no test, so nothing goes to these URLs.
func TestTheFormOffersATransformForAChatService(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTour(t)
	form := tenant.PortalURL() + "/endpoints/new"
	b.open(tenant.Link("").URL)
	b.open(form)
	b.enter("#url", "https://hooks.slack.com/services/T0/B0/none")
	b.awaitText("#preset-offer button", "Use the Slack transform")
	b.follow("#save")
	b.inspect("preset-offer", "save again to go without")
	b.click("#transform-editor .use-preset")
	b.awaitText("#preview-result", `"plain_text"`)
	b.awaitText("#preset-offer", "makes a Slack message")
	b.picture("preset-used")

	b.open(tenant.PortalURL() + "/")
	b.open(form)
	b.awaitText("#preview-result", `"plain_text"`)
	b.enter("#transform", "")
	b.follow("#save")
	b.follow("#save")
	assert.Contains(t, b.text("#needs-transform"), "Slack")

	b.allowScript(false)
	b.open(form)
	b.fill("#url", "https://discord.com/api/webhooks/1/none")
	b.followByKeyboard("#save")
	b.followByKeyboard("#preset-offer button")
	assert.Contains(t, b.text("#preview-result"), `"allowed_mentions"`)
	b.fill("#sample", "example:order.cancelled")
	b.followByKeyboard("#show-preview")
	assert.Contains(t, b.text("#preview-result"), "ord_1042")
	require.Len(t, rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints", ""), http.StatusOK).Items, 1, "a preview saves nothing")
	b.tabTo("#description")
	b.navigateBy(func() { b.press(kb.Enter) })
	assert.Contains(t, b.text("#transformed"), "the signature covers that body")
}

const twoVersions = `
payload_versions:
  - name: v1
    from_next:
      order.paid: '{"order": int(data.order), "total": data.amount.value}'
      refund.*: 'data.with({"total": data.amount.value})'
  - name: v2
    description: An order's number is a text, and its amount has a currency.
event_types:
  order.paid:
    example: '{"order": "1042", "amount": {"value": 19.90, "currency": "EUR"}}'
  order.cancelled:
    example: {reason: unpaid}
`

func TestAPartnerSeesWhatAVersionChangesAndMovesToIt(t *testing.T) {
	t.Parallel()
	tenant, b, receiver := rig.Start(t, "--config="+rig.File(t, twoVersions)).NewTenant(t), newTour(t), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"description": "Ledger", "payload_version": "v1", "filter": "has(data.total)"`)
	page := tenant.PortalURL() + "/endpoints/" + e.ID
	publish := func(eventType, id, data string) string {
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": %q, "id": %q, "payload_version": "v2", "data": %s}`, tenant.Name, eventType, id, data))
		return tenant.PortalURL() + "/deliveries/" + tenant.AwaitOne("status=delivered,failed,skipped&event_id="+id).ID
	}
	sent := publish("order.paid", "old", `{"order": "7", "amount": {"value": 5.10, "currency": "EUR"}}`)
	unconverted := publish("order.paid", "bad", `{"order": "8"}`)
	publish("refund.made", "unlisted", `{"amount": {"value": 1}}`)

	b.open(tenant.Link(`{"read_only": true}`).URL)
	b.awaitText(".types", "v2 is newer")
	b.open(page + "/versions/v2")
	assert.Contains(t, b.text("#breakage"), "The filter")
	assert.Zero(t, b.count("form"))

	b.open(tenant.Link("").URL)
	b.awaitText(".health .badge", "Conversion error")
	b.open(unconverted)
	assert.Contains(t, b.text("#standing"), "on our side")
	assert.Zero(t, b.count("#correct-transform"))
	b.picture("delivery-conversion-error")
	b.follow(".top [href$=event-types]")
	b.follow(`.row-link[href*="order.paid"]`)
	assert.Contains(t, b.text("#example-data"), `"total": 19.90`)
	b.follow(`.switch [href$=v2]`)
	assert.Contains(t, b.text("#example-data"), `"currency"`)
	b.picture("event-type-versions")

	tenant.Patch(e.ID, `{"transform": "{\"sum\": data.total}"}`)
	tenant.Post(tenant.Event("order.paid", "behind", `{"order": 6, "total": 1}`))
	tenant.AwaitOne("status=delivered&event_id=behind")
	b.open(page)
	b.picture("endpoint-old-version")
	b.follow("#other-version")
	assert.Regexp(t, `(?s)has a currency.*data.amount\s+Added.*data.order\s+New type.*data.total\s+Removed`, b.text("#changes"))
	assert.NotContains(t, b.text(".change"), "order.cancelled")
	assert.Contains(t, b.text("#breakage"), "refund.made", "a logged event stands in for an example")
	assert.Contains(t, b.text("#behind"), "order.paid")
	assert.Contains(t, b.text("#preview-input"), `"id": "unlisted"`, "the preview is of an event in v2")
	b.follow("#save")
	assert.Regexp(t, `(?s)The filter.*The transform`, b.text("#breakage"))
	b.inspect("version-breaks", "move all the same")
	b.enter("#filter", "has(data.amount)")
	b.enter("#transform", `{"sum": data.amount.value}`)
	b.await(`!document.querySelector("#breakage li, #anyway")`)
	b.follow("#save")
	assert.Contains(t, b.text("#version"), "v2")
	publish("order.paid", "new", `{"order": "9", "amount": {"value": 6.20}}`)
	assert.Equal(t, `{"sum":6.20}`, receiver.Await(4)[3].Body)

	b.open(sent)
	assert.Contains(t, b.text("#payload"), `"total": 5.10`, "it was sent in v1")
	b.picture("delivery-converted")
	b.open(page)
	b.follow("#other-version")
	b.click("#anyway")
	b.follow("#save")
	assert.Contains(t, b.text("#version"), "v2 is newer")
	b.open(tenant.PortalURL() + "/endpoints/new")
	assert.Equal(t, "v2", b.value("#payload_version"))
	b.picture("new-with-versions")
}
