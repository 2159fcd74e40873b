package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// routesByScope has every route under the narrowest scope that opens it. T is a tenant's path, and N is that or /v1/notices.
var routesByScope = map[string]string{
	"publish": `
		POST /v1/events
		POST /v1/events/batch`,
	"read": `
		GET /v1/audit
		GET /v1/dead-letter-groups
		GET /v1/dead-letters
		GET /v1/dead-letters/{id}
		GET /v1/dead-letters/{id}/diagnosis
		GET /v1/deliveries
		GET /v1/diagnosis
		GET /v1/endpoint-problems
		GET /v1/endpoints
		GET /v1/endpoints/{id}
		GET /v1/event-types
		GET /v1/events
		GET /v1/payload-versions
		GET /v1/publications/{ref}
		GET /v1/repairs
		GET /v1/repairs/{id}
		GET /v1/status
		GET /v1/tenants
		GET N/deliveries
		GET N/deliveries/{id}
		GET N/endpoints
		GET N/endpoints/{id}
		GET N/endpoints/{id}/missed
		GET N/endpoints/{id}/waiting-keys
		GET N/recoveries/{id}
		GET T/endpoints/{id}/version-changes
		GET T/event-types
		GET T/payload-versions`,
	"support": `
		POST /v1/publications/{ref}/send
		POST N/deliveries/{id}/replay
		POST N/endpoints/{id}/enable
		POST N/endpoints/{id}/pause
		POST N/endpoints/{id}/recover
		POST N/endpoints/{id}/resume
		POST N/endpoints/{id}/retry
		POST N/endpoints/{id}/test
		POST N/recoveries/{id}/cancel
		POST T/portal-links`,
	"admin": `
		DELETE /v1/keys/{id}
		DELETE N/endpoints/{id}
		DELETE T
		DELETE T/events/{id}/payload
		DELETE T/payloads
		DELETE T/portal-links
		DELETE T/portal-links/{id}
		GET /v1/keys
		GET N/endpoints/{id}/secret
		PATCH N/endpoints/{id}
		POST /v1/dead-letters/{id}/correct
		POST /v1/dead-letters/{id}/republish
		POST /v1/endpoints/import
		POST /v1/keys
		POST /v1/publications/{ref}/copy
		POST /v1/repairs
		POST /v1/repairs/{id}/cancel
		POST /v1/repairs/{id}/confirm
		POST N/deliveries/{id}/give-up
		POST N/endpoints
		POST N/endpoints/{id}/disable
		POST N/endpoints/{id}/end-overlap
		POST N/endpoints/{id}/rotate-pull-token
		POST N/endpoints/{id}/rotate-secret
		POST T/endpoints/{id}/suspend
		POST T/preview`,
}

// opens has the scopes whose routes a key may use.
var opens = map[string][]string{
	"publish": {"publish"}, "read": {"read"}, "support": {"read", "support"}, "admin": {"publish", "read", "support", "admin"},
}

func expectedScopes() map[string]string {
	inTenant := strings.NewReplacer(" T", " /v1/tenants/{tenant}", " N", " /v1/tenants/{tenant}")
	expected := map[string]string{}
	for scope, routes := range routesByScope {
		for line := range strings.Lines(strings.TrimSpace(routes)) {
			route := strings.TrimSpace(line)
			expected[inTenant.Replace(route)] = scope
			if strings.Contains(route, " N") {
				expected[strings.Replace(route, " N", " /v1/notices", 1)] = scope
			}
		}
	}
	return expected
}

func scopesHoldOnEveryRoute(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	expected := expectedScopes()
	keys := map[string]apiKey{}
	for scope := range opens {
		keys[scope] = keyWith(t, s, scope)
	}
	for _, route := range allRoutes(t, s) {
		needed, listed := expected[route]
		if delete(expected, route); !assert.True(t, listed, "add %s to routesByScope; unless it needs admin, add it to scopeOf in api/scopes.go too", route) {
			continue
		}
		filled, body := strings.ReplaceAll(route, "{tenant}", tenant.Name), ""
		if strings.HasSuffix(route, "/portal-links") {
			body = `{"read_only": true}`
		}
		assert.Equal(t, http.StatusUnauthorized, s.CallWithKey(t, "hfk_UNKNOWN", filled, body).Status, route)
		for scope, key := range keys {
			answer := key.call(t, s, filled, body)
			assert.Equal(t, !slices.Contains(opens[scope], needed), answer.Status == http.StatusForbidden, "%s with %s: %s", route, scope, answer.Body)
		}
	}
	assert.Empty(t, expected, "these routes do not exist")
}

func keyWith(t *testing.T, s *rig.System, scope string) apiKey {
	t.Helper()
	return newKey(t, s, `"scopes": ["`+scope+`"]`)
}
