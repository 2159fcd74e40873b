//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func (b tab) awaitPreview() {
	b.t.Helper()
	b.await(element("#preview > *") + " && !" + element("#preview[aria-busy]"))
}

// openEditor waits for the preview, which moves what is below it. Chromium may send the event that starts it only after the next click.
func (b tab) openEditor() {
	b.t.Helper()
	b.click("#transform-editor summary")
	b.awaitPreview()
}

func TestAFormSaysThatNothingWasSavedForAsLongAsItShowsAMistake(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	b.openEndpoint(tenant, tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), "/edit")

	b.openEditor()
	b.fill("#transform", "total")
	b.fill("#rate_limit", "-1")
	b.follow("#save")
	assert.Equal(t, "Nothing was saved. See the 2 messages below.", b.text("#not-saved"))
	b.enter("#transform", "data")
	b.awaitPreview()
	assert.Zero(t, b.count("#transform-problem"))
	assert.Equal(t, "Nothing was saved. See the message below.", b.text("#not-saved"))

	b.fill("#rate_limit", "")
	b.fill("#transform", "total")
	b.follow("#save")
	assert.Equal(t, 1, b.count("#not-saved"))
	b.enter("#transform", "data")
	assert.Zero(t, b.count("#not-saved"), "no mistake is left")

	for field, value := range map[string]string{
		"headers": "Authorization: own", "oauth2_token_url": "https://127.0.0.1/token", "oauth2_client_id": "shop", "oauth2_client_secret": "secret",
	} {
		b.fill("#"+field, value)
	}
	b.follow("#save")
	b.enter("#filter", "true")
	b.awaitPreview()
	assert.Contains(t, b.text("#oauth2-problem"), "Authorization")
	assert.Equal(t, 1, b.count("#not-saved"), "a whole section can be the mistake")
}

func TestAPreviewOfTheFormAsItWasLeavesAFailedSaveAlone(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	b.openEndpoint(tenant, tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), "/edit")

	for _, outcome := range []string{"answers", "fails"} {
		b.open(evaluate[string](b, "location.href"))
		// The visitor types while the form is being saved. That preview is asked for before the save's response, and ends after it.
		evaluate[bool](b, `(send => {
			let asked;
			const isAsked = new Promise(resolve => asked = resolve);
			window.fetch = async (url, options) => {
				const text = await (await send(url, {...options, signal: null})).text();
				if (url.endsWith("/preview")) await new Promise(resolve => asked(window.release = resolve));
				else await isAsked;
				return {status: 200, text: async () => url.endsWith("/preview") && `+fmt.Sprint(outcome == "fails")+` ? "" : text};
			};
			addEventListener("submit", () => document.getElementById("filter").dispatchEvent(new Event("input", {bubbles: true})));
		})(window.fetch.bind(window)), true`)
		b.fill("#rate_limit", "-1")
		b.follow("#save")
		evaluate[bool](b, "release(), new Promise(resolve => setTimeout(resolve, 0, true))")
		assert.Equal(t, 1, b.count("#not-saved"), outcome)
		assert.Zero(t, b.count("#preview-status .problem"), outcome)
	}
}

func TestOnlyAnEditTakesAMistakeOutOfAPreview(t *testing.T) {
	t.Parallel()
	tenant, b := rig.Start(t, "--config="+rig.File(t, twoVersions)).NewTenant(t), newTab(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"payload_version": "v1", "filter": "has(data.total)"`)
	b.openEndpoint(tenant, e, "/versions/v2")
	b.openEditor()
	b.follow("#save")
	b.awaitPreview()
	assert.Equal(t, 2, b.count("#not-saved, #anyway-problem"))

	b.enter("#filter", "has(data.amount)")
	b.awaitPreview()
	assert.Zero(t, b.count("#not-saved, #anyway-problem"))
}

func TestAPreviewCatchesUpAfterASaveThatGotNoAnswer(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	b.openEndpoint(tenant, tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), "/edit")
	b.openEditor()
	evaluate[bool](b, `(send => window.fetch = (url, options) => url.endsWith("/preview") ? send(url, options) : Promise.reject())(window.fetch.bind(window)), true`)
	b.fill("#transform", "total")
	b.navigateBy(func() {
		evaluate[bool](b, element("#transform")+`.dispatchEvent(new Event("input", {bubbles: true})), `+element("#save")+".click(), true")
	})
	b.awaitPreview()
	assert.Contains(t, b.text("#failure"), "did not answer")
	assert.Contains(t, b.text("#preview-status"), "total is unknown")
}
