package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

func TestConsoleAccess(t *testing.T) {
	t.Parallel()
	provider := ssotest.Start(t, accounts)
	// A provider that is down stops neither the start nor anything below.
	provider.Down.Store(true)
	s := start(t, append(singleSignOnFlags(t, provider), "--portal-listen=127.0.0.1:0")...)
	runScenarios(t, s,
		scopesHoldOnEveryConsoleRoute, noConsoleRouteWorksWithoutASession, anotherSiteCannotPostToTheConsole, theConsoleIsNotOnThePortalsAddress,
		aKeyThatCannotSignInIsToldWhy, aSessionEndsAtSignOutOrWithItsKey, aSignInReturnsOnlyToTheConsole,
		aVisitorsOwnPortalEndsAtSignOut, aSignInWorksThroughAProxy)
	t.Run("single sign-on", func(t *testing.T) { testSingleSignOn(t, s, provider) })
	if s.Flag("--database-url") != "" {
		t.Run("replicas", func(t *testing.T) { replicasShareSessions(t, s, provider) })
	}
	t.Run("database outage", func(t *testing.T) { sessionsInUseOutlastAnOutage(t, s) })
	t.Run("restarts", func(t *testing.T) { aSessionEndsWithTheSettingThatAdmittedIt(t, s, provider) })
}

func signedIn(v rig.Visitor) bool { return v.Do("GET /audit", "").Status == http.StatusOK }

func postKey(t *testing.T, s *rig.System, key, next string) rig.Response {
	t.Helper()
	return rig.NewVisitor(t, s.ConsoleURL()).Do("POST /sign-in", url.Values{"key": {key}, "next": {next}}.Encode())
}

func aKeyThatCannotSignInIsToldWhy(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	bound := newKey(t, s, fmt.Sprintf(`"scopes": ["admin"], "tenant": %q`, tenant.Name))
	for _, refused := range [][2]string{
		{" ", "Enter an API key"},
		{"hfk_UNKNOWN", "not a valid API key"},
		{s.OpenConsole(t, rig.APIKey).Cookie.Value, "not a valid API key"},
		{"hfc_UNKNOWN", "link has expired"},
		{keyWith(t, s, "publish").Key, "can only publish"},
		{bound.Key, "only for the tenant " + tenant.Name},
	} {
		answer := postKey(t, s, refused[0], "")
		assert.Equal(t, http.StatusUnauthorized, answer.Status, refused[1])
		assert.Contains(t, answer.Body, refused[1])
		assert.Empty(t, answer.Header.Get("Set-Cookie"))
		assert.NotContains(t, answer.Body+s.Output(), bound.Key)
	}
}

func aSessionEndsAtSignOutOrWithItsKey(t *testing.T, s *rig.System, _ *rig.Tenant) {
	key := newKey(t, s, `"scopes": ["publish", "read", "support"]`)
	first, second := s.OpenConsole(t, " "+key.Key+"\n"), s.OpenConsole(t, key.Key)
	assert.Contains(t, first.Page("/audit"), `id="scope">support<`)
	assert.Regexp(t, `^hookferry_console=hfs_\w+; Path=/console/; Max-Age=43\d{3}; HttpOnly; Secure; SameSite=Lax$`, first.Cookie.Raw)
	assert.Equal(t, http.StatusUnauthorized, s.CallWithKey(t, first.Cookie.Value, "GET /v1/audit", "").Status)

	assert.Contains(t, first.Do("POST /sign-out", "").Header.Get("Set-Cookie"), "Max-Age=0")
	assert.False(t, signedIn(first))
	assert.True(t, signedIn(second))
	s.Call(t, "DELETE /v1/keys/"+key.ID, "")
	assert.False(t, signedIn(second))
}

func aSignInReturnsOnlyToTheConsole(t *testing.T, s *rig.System, _ *rig.Tenant) {
	for _, page := range []string{"/console/search?q=a%26b//c", "/console/?period=24h"} {
		assert.Equal(t, page, postKey(t, s, rig.APIKey, page).Header.Get("Location"))
	}
	for _, next := range []string{
		"", "https://elsewhere.example.com/console/", "//elsewhere.example.com/console/", `/console/../\elsewhere.example.com`, `/console/..\..\elsewhere`,
		"/console/..//elsewhere.example.com", "/console/%2e%2e/portal/", "/portal/acme/", "/console/\r\nSet-Cookie: a=b", "/console/oidc/start",
		"/console/a%2fb%2fc/../../portal/acme/",
	} {
		assert.Equal(t, "/console/", postKey(t, s, rig.APIKey, next).Header.Get("Location"), next)
	}
}

func aSignInWorksThroughAProxy(t *testing.T, s *rig.System, _ *rig.Tenant) {
	signIn := func(header http.Header) rig.Response {
		visitor := rig.NewVisitor(t, s.ConsoleURL())
		visitor.Header = header
		return visitor.Do("POST /sign-in", "key="+rig.APIKey)
	}
	for origin, secure := range map[string]bool{externalURL: true, "null": true, "http://localhost:8080": false} {
		cookie, err := http.ParseSetCookie(signIn(http.Header{"Origin": {origin}, "Sec-Fetch-Site": {"same-origin"}}).Header.Get("Set-Cookie"))
		require.NoError(t, err, origin)
		assert.Equal(t, secure, cookie.Secure, origin)
	}
	assert.Equal(t, http.StatusSeeOther, signIn(http.Header{"Origin": {externalURL}}).Status)
	assert.Contains(t, signIn(http.Header{"Origin": {"http://another-name.example.com"}}).Body, "set --console-url")
}

func replicasShareSessions(t *testing.T, s *rig.System, provider *ssotest.Provider) {
	replica := s.AddReplica("api")
	defer replica.Stop()
	atReplica := rig.NewVisitor(t, replica.API+"/console")
	browser, callback := visitProvider(t, s, provider, "helper")
	assert.Equal(t, http.StatusSeeOther, atReplica.With(browser.Cookie).Do(callback, "").Status)

	visitor := s.OpenConsole(t, rig.APIKey)
	assert.True(t, signedIn(atReplica.With(visitor.Cookie)))
	visitor.Do("POST /sign-out", "")
	assert.False(t, signedIn(atReplica.With(visitor.Cookie)))
}

func sessionsInUseOutlastAnOutage(t *testing.T, s *rig.System) {
	inUse, idle := s.OpenConsole(t, rig.APIKey), s.OpenConsole(t, rig.APIKey)
	require.True(t, signedIn(inUse))
	restore := s.HideTable(t, "console_sessions")
	assert.True(t, signedIn(inUse))
	for _, answer := range []rig.Response{idle.Do("GET /audit", ""), postKey(t, s, rig.APIKey, "")} {
		assert.Equal(t, http.StatusServiceUnavailable, answer.Status)
		assert.Contains(t, answer.Body, "The database does not answer")
	}
	assert.Contains(t, inUse.Do("POST /sign-out", "").Header.Get("Set-Cookie"), "Max-Age=0")
	assert.False(t, signedIn(inUse))
	restore()
	assert.True(t, signedIn(idle))
}

func aSessionEndsWithTheSettingThatAdmittedIt(t *testing.T, s *rig.System, provider *ssotest.Provider) {
	key := keyWith(t, s, "support").Key
	root, stored, person := s.OpenConsole(t, rig.APIKey), s.OpenConsole(t, key), signInAs(t, s, provider, "helper")
	restart := func(flags ...string) (stillSignedIn [3]bool) {
		visitors, portals := []rig.Visitor{root, stored, person}, map[int]*http.Cookie{}
		for i, visitor := range visitors {
			portals[i] = portalFrom(t, rig.NewVisitor(t, s.ConsoleURL()).With(visitor.Cookie), "acme", "").Cookie
		}
		s.Stop()
		s.Flags = append(s.Flags, flags...)
		s.StartAgain()
		for i, visitor := range visitors {
			stillSignedIn[i] = signedIn(rig.NewVisitor(t, s.ConsoleURL()).With(visitor.Cookie))
			ownPortal := rig.NewVisitor(t, s.API+"/portal/acme").With(portals[i])
			assert.Equal(t, stillSignedIn[i], ownPortal.Do("GET /", "").Status == http.StatusOK, "visitor %d's own portal ends with the session", i)
		}
		return stillSignedIn
	}
	assert.Equal(t, [3]bool{true, true, false}, restart("--oidc-read-groups=another"))
	person = signInAs(t, s, provider, "helper")
	assert.Equal(t, [3]bool{false, true, true}, restart("--api-key=another-root-key", "--session-lifetime=1s"))

	brief := s.OpenConsole(t, key)
	rig.Until(t, "the session to expire", func() (bool, bool) { return false, !signedIn(brief) })
}
