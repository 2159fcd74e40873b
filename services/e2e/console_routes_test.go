package e2e_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/console"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

var (
	// supportActions are the only posts that a visitor without admin may make.
	supportActions = regexp.MustCompile(`^POST /.*/(test|enable|pause|resume|recover|retry|replay|try|send|portal|recoveries/\{\w+\}/cancel)$`)
	wildcard       = regexp.MustCompile(`\{\w+\}`)
)

// consoleRoutes has the scope of each route, with the tenant and ids that do not exist filled in.
func consoleRoutes(t *testing.T, tenant *rig.Tenant) map[string]string {
	t.Helper()
	routes := map[string]string{}
	for pattern, scope := range console.Scopes() {
		routes[wildcard.ReplaceAllString(strings.NewReplacer("{$}", "", "{tenant}", tenant.Name).Replace(pattern), "none")] = scope
	}
	require.Contains(t, routes, "POST /keys/none/revoke")
	return routes
}

func TestEachConsoleRouteDeclaresTheRightScope(t *testing.T) {
	for pattern, scope := range console.Scopes() {
		switch {
		case strings.Contains(pattern, " /keys"):
			assert.Equal(t, "admin", scope, pattern)
		case strings.HasPrefix(pattern, "GET "):
			assert.Contains(t, []string{"read", "support", "admin"}, scope, pattern)
		case supportActions.MatchString(pattern):
			assert.Equal(t, "support", scope, pattern)
		default:
			assert.Equal(t, "admin", scope, pattern)
		}
	}
}

func scopesHoldOnEveryConsoleRoute(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	routes := consoleRoutes(t, tenant)
	for _, scope := range []string{"read", "support", "admin"} {
		visitor := s.OpenConsole(t, keyWith(t, s, scope).Key)
		for route, needed := range routes {
			answer := visitor.Do(route, "")
			assert.Equal(t, !slices.Contains(opens[scope], needed), answer.Status == http.StatusForbidden, "%s with %s", route, scope)
			assert.NotContains(t, []int{http.StatusUnauthorized, http.StatusInternalServerError}, answer.Status, "%s with %s", route, scope)
		}
	}
}

func noConsoleRouteWorksWithoutASession(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	stranger := rig.NewVisitor(t, s.ConsoleURL())
	stranger.Header = http.Header{"Authorization": {"Bearer " + rig.APIKey}}
	for _, token := range []string{"", "hfs_UNKNOWN", rig.APIKey, tenant.OpenPortal("").Cookie.Value} {
		visitor := stranger.With(&http.Cookie{Name: "hookferry_console", Value: token})
		for route := range consoleRoutes(t, tenant) {
			answer, want := visitor.Do(route, ""), "/console/sign-in"
			path, isPage := strings.CutPrefix(route, "GET ")
			if !isPage {
				assert.Equal(t, http.StatusUnauthorized, answer.Status, route)
				continue
			} else if path != "/" {
				want += "?next=" + url.QueryEscape("/console"+path)
			}
			assert.Equal(t, want, answer.Header.Get("Location"), route)
		}
	}
}

func anotherSiteCannotPostToTheConsole(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	visitor, routes := s.OpenConsole(t, rig.APIKey), consoleRoutes(t, tenant)
	routes["POST /sign-in"], routes["POST /sign-out"] = "", ""
	for _, visitor.Header = range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://elsewhere.example.com"}}} {
		for route := range routes {
			if answer := visitor.Do(route, "key="+rig.APIKey); strings.HasPrefix(route, "POST ") {
				assert.Equal(t, http.StatusForbidden, answer.Status, route)
				assert.Contains(t, answer.Body, "It came from another site", route)
			}
		}
	}
	assert.Contains(t, visitor.Do("GET /keys", "").Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
}

func theConsoleIsNotOnThePortalsAddress(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	portal, _, _ := strings.Cut(tenant.Link("").URL, "/portal/")
	require.NotEqual(t, s.API, portal)
	visitor, routes := rig.NewVisitor(t, portal+"/console").With(s.OpenConsole(t, rig.APIKey).Cookie), consoleRoutes(t, tenant)
	for _, route := range []string{"GET /sign-in", "POST /sign-in", "GET /oidc/start", "GET /oidc/callback", "GET /_/console.js"} {
		routes[route] = ""
	}
	for route := range routes {
		assert.Equal(t, http.StatusNotFound, visitor.Do(route, "key="+rig.APIKey).Status, route)
	}
}
