//go:build browser

package browser

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestAPullEndpointsCommandIsReadyToPaste(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t)
	b.follow("#add")
	b.fill("#url", "left behind")
	b.click("#kind-section summary")
	b.click("#kind-pull")
	b.await("!" + element("#url") + ".checkVisibility()")
	b.fill("#description", "Laptop")

	// The choice survives leaving the form.
	b.open(tenant.PortalURL() + "/")
	b.follow("#draft a")
	b.await(element("#kind-pull") + ".checked && " + element("#kind-section") + ".open")
	b.inspect("pull-new", "By pulling them")
	b.follow("#save")
	page := evaluate[string](b.tab, "location.origin + location.pathname")
	b.follow("#test")
	b.awaitText("#pull", "1 delivery waits to be pulled")
	b.inspect("pull-endpoint", "The test waits to be pulled")
	assert.NotContains(t, evaluate[string](b.tab, "document.body.innerHTML"), "hfpull_")

	b.follow("#reveal-token")
	old := b.text("#pull-token")
	b.click("#token-rotation summary")
	b.follow("#rotate-token")
	b.follow("#reveal-token")
	token := b.text("#pull-token")
	require.NotEqual(t, old, token)
	b.inspect("pull-revealed", "--forward-to http://localhost:3000")

	assert.Contains(t, b.text("#get-program"), "ask the sender")
	var received struct{ Items []struct{ Receipt string } }
	require.NoError(t, json.Unmarshal([]byte(rig.Shell(t, t.TempDir(), b.text("#receive-command")+" --silent")), &received))
	require.Len(t, received.Items, 1)
	ack := strings.Replace(b.text("#ack-command"), "RECEIPT", received.Items[0].Receipt, 1)
	assert.JSONEq(t, `{"acknowledged": 1}`, rig.Shell(t, t.TempDir(), ack+" --silent"))

	tenant.Publish("forwarded")
	receiver := rig.NewReceiver(t, http.StatusOK)
	command := strings.Replace(b.text("#listen-command"), "http://localhost:3000", receiver.URL, 1)
	arguments := rig.Shell(t, t.TempDir(), `hookferry() { printf '%s\n' "$@"; }; `+command)
	rig.LaunchAsync(t, strings.Fields(arguments)...)
	receiver.Await(1)
	b.visit("pull-delivery", tenant.PortalURL()+"/deliveries/"+tenant.AwaitOne("status=delivered&event_id=forwarded").ID, "Acknowledged")
	assert.NotRegexp(t, "POST |200 OK", b.text("#attempts"))
	assert.Zero(t, b.count("#copy-curl"))
	b.visit("pull-setup", page+"/setup", "POST /ack")

	tenant.Switch(path.Base(page), "disable")
	b.open(page)
	b.follow("#test")
	b.inspect("pull-disabled", "The test waits to be pulled")

	b.open(tenant.Link(`{"read_only": true}`).URL)
	b.open(page)
	b.awaitText("#pull", "Hidden in a read-only session")
	assert.Zero(t, b.count("#pull form"))
	assert.NotContains(t, evaluate[string](b.tab, "document.body.innerHTML"), token)
}
