//go:build !integration

package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheDemoShowsItsProblemsOnEveryStart(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--demo", "--config="+rig.File(t, "default_profile: quick"+profiles))
	for _, line := range []string{
		`healthy .* delivered on attempt 1`, `flaky .* delivered on attempt 2`, `dead .* the endpoint is disabled`, ` recover ep_\w+ --since=`,
		`/portal/demo/enter`, `ordered +order.created +attempt 1 got 500`, `1045  its type is hidden`,
	} {
		rig.Until(t, line, func() (string, bool) { return s.Output(), regexp.MustCompile(line).MatchString(s.Output()) })
	}
	checkShops(t, s)

	// A visitor fixes what can be fixed.
	pharmacy := shopEndpoint(t, s, "demo-pharmacy").ID
	runAdmin(t, s, "test", pharmacy)
	runAdmin(t, s, "enable", pharmacy)
	runAdmin(t, s, "resume", shopEndpoint(t, s, "demo-toys").ID)
	// A second start would publish them again if they were not in the log yet.
	checkLostOrders(t, s)

	s.Stop()
	s.StartAgain()
	rig.Until(t, "the second run's events", func() (string, bool) {
		output := s.Processes[0].Output()
		return output, strings.Contains(output, "skipped")
	})
	checkShops(t, s)
	checkLostOrders(t, s)
	assert.Len(t, rig.Decode[rig.List[rig.Endpoint]](t, s.Call(t, "GET /v1/tenants/demo/endpoints", ""), http.StatusOK).Items, 5)
	assert.Len(t, rig.Decode[rig.List[rig.Endpoint]](t, s.Call(t, "GET /v1/endpoints", ""), http.StatusOK).Items, 15)
}

func shopEndpoint(t *testing.T, s *rig.System, shop string) client.Endpoint {
	t.Helper()
	endpoints := collect(t, connect(t, s).Endpoints(t.Context(), shop, client.EndpointFilter{}))
	require.Len(t, endpoints, 1, shop)
	return endpoints[0]
}

func checkShops(t *testing.T, s *rig.System) {
	t.Helper()
	has := func(shop, query string) bool { return len(s.Tenant(t, shop).Deliveries(query)) > 0 }
	for shop, holds := range map[string]func(client.Endpoint) bool{
		"demo-florist":   func(e client.Endpoint) bool { return e.Status == "enabled" && e.ConsecutiveFailures > 0 },
		"demo-pharmacy":  func(e client.Endpoint) bool { return e.Status == "disabled" && has(e.Tenant, "status=skipped") },
		"demo-toys":      func(e client.Endpoint) bool { return e.Status == "paused" && e.Backlog.Count > 0 },
		"demo-furniture": func(e client.Endpoint) bool { return e.Backlog.Count > 0 && has(e.Tenant, "status=delivered") },
		"demo-books":     func(e client.Endpoint) bool { return has(e.Tenant, "status=delivered") },
	} {
		rig.Until(t, shop, func() (client.Endpoint, bool) {
			e := shopEndpoint(t, s, shop)
			return e, holds(e)
		})
	}
}

func checkLostOrders(t *testing.T, s *rig.System) {
	t.Helper()
	type event struct{ Matched bool }
	for order := 1042; order <= 1046; order++ {
		found := rig.Until(t, "a lost order", func() ([]event, bool) {
			found := rig.Decode[rig.List[event]](t, s.Call(t, fmt.Sprint("GET /v1/events?id=demo-order-", order), ""), http.StatusOK).Items
			return found, len(found) > 0
		})
		assert.Equal(t, []event{{Matched: false}}, found, order)
	}
	reasons := map[string]bool{}
	for _, letter := range s.AwaitDeadLetters(t, 4) {
		reasons[letter.Reason] = true
	}
	assert.Len(t, reasons, 3)
}
