//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheOverviewLeadsFromTheVerdictToTheFix(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	b.signIn(s, rig.APIKey)
	b.awaitText("#verdict", "Nothing is wrong.")
	b.inspect("console-overview-empty", "No attempt has been counted in the last hour.")
	b.visit("console-problems-empty", s.ConsoleURL()+"/problems", "No problems")

	// The page stays open, and follows by itself.
	b.open(s.ConsoleURL() + "/")
	const markup = `<img src=x onerror="document.title='run'">`
	acme, globex, down := s.Tenant(t, "acme"), s.Tenant(t, "globex"), rig.NewReceiver(t, http.StatusBadGateway)
	for i := range 11 {
		tenant := s.Tenant(t, fmt.Sprint("shop-", i%6))
		tenant.CreateEndpoint(down.URL, `"profile": "quick"`, fmt.Sprintf(`"event_types": ["order.n%d"]`, i))
		// Two events would do, but only if Redis counted every failure in time.
		eventType := fmt.Sprint("order.n", i)
		s.Produce(t, tenant.Event(eventType, "a", "1"), tenant.Event(eventType, "b", "1"), tenant.Event(eventType, "c", "1"))
	}
	acme.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	acme.Switch(acme.CreateEndpoint(down.URL, `"description": "Warehouse"`).ID, "pause")
	filtered := globex.CreateEndpoint(down.URL, `"filter": "data.missing.field == 1"`, fmt.Sprintf(`"description": %q`, markup))
	for i := range 40 {
		acme.Publish(fmt.Sprint("order-", i))
	}
	globex.Publish("skipped")
	s.Produce(t, "not JSON")
	b.awaitText("#verdict", "11 endpoints were disabled within 15 minutes")
	b.awaitText("#findings", "1 record became a dead letter")
	b.awaitText("#findings", "It belongs to globex.")
	b.awaitText("#stage-deliveries", "40 in backlogs")
	b.awaitText("#charts", "40 delivered")
	assert.Equal(t, 1, b.count(`[data-finding=many_disabled] a[href^="/console/repairs/new?kind=enable&since="]`))
	assert.Equal(t, 1, b.count(`#findings a[href="/console/tenants/globex/endpoints/`+filtered.ID+`"]`))
	b.inspect("console-overview", "Their tenants")

	b.follow("[data-finding=many_disabled] a")
	b.awaitText("#total", "11 endpoints")
	b.follow("#by-tenant")
	b.inspect("console-problems-tenants", "6 tenants")
	b.open(s.ConsoleURL() + "/problems?tenant=shop-0&fault=unclear")
	b.awaitText("#total", "2 endpoints")
	b.visit("console-problems", s.ConsoleURL()+"/problems", markup)
	assert.Zero(t, b.count("#list img"))
	b.fill("#tenant", "acme?")
	b.follow("#filter")
	b.awaitText("#tenant-problem", "?")

	b.open(s.ConsoleURL() + "/")
	defer s.HideTable(t, "repairs")()
	defer s.HideTable(t, "rollups")()
	b.awaitText("#verdict", "The database is down, and that is ours to fix.")
	b.awaitText("#incomplete", "may be missing")
	b.inspect("console-overview-down", "The charts need the delivery log")
}
