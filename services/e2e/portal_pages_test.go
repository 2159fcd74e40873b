package e2e_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func markupIsEscaped(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	const markup = `'"><stray>`
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Note", "<stray>header")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, "<stray>response")
	})
	e := tenant.CreateEndpoint(receiver.URL+"/?<stray>=1", fmt.Sprintf(`"description": %q`, markup))
	tenant.Post(tenant.Event("order.paid", "one", `{"<stray>key": "<stray>value"}`))
	h := portalFixture{endpoint: e, failed: tenant.AwaitOne("status=failed")}
	visitor := tenant.OpenPortal("")

	for _, route := range h.routes(t, "GET") {
		restore := func() {}
		if strings.HasSuffix(route, "/repair") {
			restore = tenant.DamageCredentials(e.ID)
		}
		response := visitor.Do(route, "")
		restore()
		assert.Equal(t, http.StatusOK, response.Status, route)
		assert.NotContains(t, response.Body, "<stray", route)
	}
	text := html.UnescapeString(visitor.Page("/deliveries/" + h.failed.ID))
	for _, part := range []string{markup, "<stray>header", "<stray>response", "<stray>key", "<stray>value", "?<stray>="} {
		assert.Contains(t, text, part)
	}
	refused := visitor.Do("POST /endpoints/new", url.Values{"url": {markup}, "headers": {markup}, "other_types": {markup}}.Encode())
	assert.NotContains(t, refused.Body, "<stray")
	assert.Contains(t, html.UnescapeString(refused.Body), markup)
}

func fragileNumbersSurviveThePrettyView(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	numbers := []string{"12345678901234567890", "9007199254740993", "1.10", "-0", "1E+2", "1e400", "0.1000000000000000055511151231257827"}
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.Post(tenant.Event("order.paid", "one", "["+strings.Join(numbers, ",")+"]"))
	page := tenant.OpenPortal("").Page("/deliveries/" + tenant.AwaitOne("").ID)
	assert.Equal(t, "[\n  "+strings.Join(numbers, ",\n  ")+"\n]", rig.Preformatted(t, page, "payload"))
}

func mistakesInAFormAreShownAtTheirField(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	address, visitor := rig.NewReceiver(t, http.StatusOK).URL, tenant.OpenPortal("")
	for _, mistake := range [][2]string{
		{"url", ""}, {"url", "no scheme"}, {"description", "a\x00b"}, {"other_types", "order?"},
		{"headers", "no colon"}, {"headers", "A: 1\r\nA: 2"}, {"headers", "Host: other"}, {"max_concurrency", "many"}, {"max_concurrency", "-1"},
	} {
		form := url.Values{"url": {address}}
		form.Set(mistake[0], mistake[1])
		response := visitor.Do("POST /endpoints/new", form.Encode())
		assert.Equal(t, http.StatusUnprocessableEntity, response.Status, mistake)
		assert.Regexp(t, `id="`+mistake[0]+`"[^>]* aria-invalid`, response.Body)
	}
	assert.Contains(t, visitor.Page("/"), "No endpoints yet")
}

func badFiltersAreExplained(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	visitor := tenant.OpenPortal("")
	for _, name := range []string{"status", "event_type", "endpoint_id", "event_id", "q", "since", "until", "cursor"} {
		response := visitor.Do("GET /deliveries?"+name+"=a%00%ff", "")
		assert.Equal(t, http.StatusUnprocessableEntity, response.Status, name)
		assert.Regexp(t, `id="`+name+`-problem"|The list has no such page`, response.Body)
	}
}

func enablingAloneIsNotHealth(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver, visitor := rig.NewReceiver(t, http.StatusOK), tenant.OpenPortal("")
	e := tenant.CreateEndpoint(receiver.URL)
	tenant.Publish("before")
	tenant.AwaitOne("status=delivered")
	receiver.RespondWith(http.StatusBadRequest)
	tenant.Publish("during")
	tenant.AwaitOne("status=failed")
	tenant.Switch(e.ID, "disable")
	tenant.Switch(e.ID, "enable")
	for _, path := range []string{"/", "/endpoints/" + e.ID} {
		assert.NotContains(t, visitor.Page(path), "Healthy", path)
	}
	assert.Contains(t, visitor.Page("/"), "No event has been sent to it since it was enabled")

	receiver.RespondWith(http.StatusOK)
	tenant.Publish("after")
	tenant.Await(2, "status=delivered")
	assert.Contains(t, visitor.Page("/"), "Healthy")
}

// The test's id stays in the address of a page that is left open.
func aTestFromBeforeAnOutageProvesNoFix(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e, visitor := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), tenant.OpenPortal("")
	test := func() string {
		_, query, _ := strings.Cut(visitor.Do("POST /endpoints/"+e.ID+"/test", "").Header.Get("Location"), "?")
		return "/endpoints/" + e.ID + "?" + query
	}
	earlier := test()
	require.Contains(t, visitor.Page(earlier), "The test was delivered")
	tenant.Switch(e.ID, "disable")

	assert.NotContains(t, visitor.Page(earlier), `class="done"`)
	assert.Contains(t, visitor.Page(earlier), `id="troubleshooting-test"`)
	assert.Contains(t, visitor.Page(test()), `class="done"`)
}

func aPausedEndpointsDeliveryPromisesNoTry(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	tenant.Switch(tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL).ID, "pause")
	tenant.Publish("one")
	page := tenant.OpenPortal("").Page("/deliveries/" + tenant.AwaitOne("status=pending").ID)
	assert.NotContains(t, page, "The next try")
	assert.Contains(t, page, "paused")
}

func theDeletePageSaysWhyItCannot(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	route := "/endpoints/" + e.ID + "/delete"
	assert.Contains(t, tenant.OpenPortal(`{"read_only": true}`).Page(route), "A read-only session cannot delete")
	tenant.Switch(e.ID, "suspend")
	assert.Contains(t, tenant.OpenPortal("").Page(route), "cannot be deleted while it is suspended")
}
