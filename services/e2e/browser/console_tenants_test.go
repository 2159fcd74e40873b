//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestSupportLooksAfterATenantInTheConsole(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	b.signIn(s, s.NewKey(t, "support"))
	b.visit("console-tenants-empty", s.ConsoleURL()+"/tenants", "No tenants yet")
	b.follow("#notices")
	b.awaitText("main", "Nobody is told yet")
	b.visit("console-tenant-empty", s.ConsoleURL()+"/tenants/nobody", "This tenant has no endpoints")

	tenant := s.NewTenant(t)
	e, receiver := outage(t, tenant, 3)
	tenant.Patch(e.ID, fmt.Sprintf(`{"description": %q}`, "Orders"+markup))
	suspended := tenant.Switch(tenant.CreateEndpoint(receiver.URL+"/old", `"event_types": ["cart.*"]`).ID, "suspend")
	b.visit("console-tenants", s.ConsoleURL()+"/tenants", "2 disabled")
	b.follow(".row-link")
	b.inspect("console-tenant", "Orders"+markup)
	page := evaluate[string](b.tab, "location.href")

	b.follow("#" + e.ID)
	b.inspect("console-endpoint-disabled", "502 Bad Gateway")
	assert.NotRegexp(t, `(?i)\byour\b`, b.text("main"), "those words are for the partner")
	assert.Zero(t, b.count("#stray, #edit, #delete, #edit-in-portal"))
	receiver.RespondWith(http.StatusOK)
	b.follow("#troubleshooting-test")
	b.follow("#enable")
	b.follow("#see-missed")
	b.inspect("console-endpoint-missed", "missed-0")
	b.back()
	b.follow("#recover")
	b.awaitText("#recovery", "3 arrived")
	b.follow("#pause")
	b.inspect("console-endpoint-paused", "Endpoint paused")
	b.follow("#resume")
	b.awaitText("h1", "Healthy")
	b.visit("console-tenant-deliveries-mistake", page+"/deliveries?since=yesterday", "is not a time")

	b.open(page + "/endpoints/" + suspended.ID)
	b.awaitText("main", "Only an admin can enable it again")
	assert.Zero(t, b.count("#enable, #test"))

	b.open(page)
	b.click("#share summary")
	b.follow("#make-link")
	b.inspect("console-portal-link", "can read this tenant's endpoints")
	b.open(page)
	b.follow("#open-portal")
	b.awaitText(".who", "Read-only")

	queues := s.NewTenant(t)
	ordered := queues.CreateEndpoint(rig.NewReceiver(t, http.StatusBadGateway).URL, `"ordered": true, "profile": "hourly"`)
	pull := rig.Decode[rig.Endpoint](t, queues.Call("POST /endpoints", `{"kind": "pull"}`), http.StatusCreated)
	queues.Publish("first", "second")
	endpoints := s.ConsoleURL() + "/tenants/" + queues.Name + "/endpoints/"
	b.visit("console-endpoint-pull", endpoints+pull.ID, "2 deliveries wait to be pulled")
	b.open(endpoints + ordered.ID + "/keys")
	b.await(element(".try-now"))
	assert.Zero(t, b.count(".give-up"))

	b.signIn(s, rig.APIKey)
	b.visit("console-endpoint-keys", endpoints+ordered.ID+"/keys", "2 deliveries wait")
	b.follow(".event a")
	b.follow("#give-up")
	b.inspect("console-give-up", "It fails, and gets no further attempt")
	b.follow("#confirm")
	b.awaitText("#notice", "The delivery was given up")
	failed := queues.AwaitOne("status=failed")
	assert.Equal(t, "first", failed.EventID)
	b.open(s.ConsoleURL() + "/tenants/" + queues.Name + "/deliveries/" + failed.ID + "?done=not-given-up")
	b.awaitText("#notice", "Nothing was given up")

	b.open(page + "/endpoints/" + suspended.ID)
	b.follow("#enable")
	b.follow("#edit-in-portal")
	b.await(element("#add"))
}
