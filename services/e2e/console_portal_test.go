package e2e_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

const ownLink, linkToSend = "writable=on", "writable=on&ttl=24h"

// portalFrom makes a portal link in the console, and opens it.
func portalFrom(t *testing.T, visitor rig.Visitor, tenant, form string) rig.Visitor {
	t.Helper()
	made := visitor.Do("POST /tenants/"+tenant+"/portal", form)
	require.Equal(t, http.StatusOK, made.Status, made.Body)
	link := regexp.MustCompile(`http[^"<>\s]+#token=\w+`).FindString(made.Body)
	cookie, err := http.ParseSetCookie(rig.OpenLink(t, link).Header.Get("Set-Cookie"))
	require.NoError(t, err)
	base, _, _ := strings.Cut(link, "/enter#")
	return rig.NewVisitor(t, base).With(cookie)
}

func onlyAPersonsOwnPortalActsInTheirName(t *testing.T, s *rig.System, provider *ssotest.Provider) {
	tenant, person := s.NewTenant(t), signInAs(t, s, provider, "root")
	endpoint := "POST /endpoints/" + tenant.CreateEndpoint(unused).ID
	own, sent := portalFrom(t, person, tenant.Name, ownLink), portalFrom(t, person, tenant.Name, linkToSend)
	own.Do(endpoint+"/pause", "")
	sent.Do(endpoint+"/resume", "")
	by := "tenant=" + tenant.Name + "&actor_name="
	assert.ElementsMatch(t, []string{"portal_link.create", "portal_link.create", "endpoint.pause"}, actionsOf(t, s, by+"platform@example.com"))
	assert.Equal(t, []string{"endpoint.resume"}, actionsOf(t, s, by+"A+link+from+platform@example.com"))
}

func aVisitorsOwnPortalEndsAtSignOut(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	visitor := s.OpenConsole(t, rig.APIKey)
	own, sent := portalFrom(t, visitor, tenant.Name, ownLink), portalFrom(t, visitor, tenant.Name, linkToSend)
	own.Page("/")
	visitor.Do("POST /sign-out", "")
	assert.Equal(t, http.StatusUnauthorized, own.Do("GET /", "").Status)
	sent.Page("/")
}
