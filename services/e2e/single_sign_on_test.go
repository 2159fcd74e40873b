package e2e_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

// externalURL is never contacted: the tests play the proxy.
const externalURL = "https://hookferry.example.com"

var accounts = map[string]ssotest.Account{
	"root":     {Token: ssotest.Claims{"email": "platform@example.com", "groups": []string{"everyone", "cn=platform,dc=example"}}},
	"helper":   {Token: ssotest.Claims{"email": "support@example.com", "groups": []string{"support", "everyone"}}},
	"reader":   {Token: ssotest.Claims{"email": "sales@example.com", "groups": []string{"everyone"}}},
	"outsider": {Token: ssotest.Claims{"email": "guest@example.com", "groups": []string{"Support", "<b>guests</b>"}}},
}

func singleSignOnFlags(t *testing.T, provider *ssotest.Provider) []string {
	return []string{
		"--console-url=" + externalURL + "/", "--oidc-issuer=" + provider.Issuer, "--oidc-client-id=" + ssotest.ClientID,
		"--oidc-client-secret-file=" + rig.File(t, ssotest.ClientSecret+"\r\n"),
		`--oidc-admin-groups=cn=platform\,dc=example`, "--oidc-support-groups=on-call, support", "--oidc-read-groups=everyone",
	}
}

// visitProvider logs in there, and returns the browser and the request with which it comes back.
func visitProvider(t *testing.T, s *rig.System, provider *ssotest.Provider, login string) (_ rig.Visitor, callback string) {
	t.Helper()
	visitor := rig.NewVisitor(t, s.ConsoleURL())
	begun := visitor.Do("GET /oidc/start?next="+url.QueryEscape("/console/audit?tenant=acme"), "")
	cookie, err := http.ParseSetCookie(begun.Header.Get("Set-Cookie"))
	require.NoError(t, err, begun.Body)
	path, returns := strings.CutPrefix(provider.LogIn(t, begun.Header.Get("Location"), login).String(), externalURL+"/console")
	require.True(t, returns, path)
	return visitor.With(cookie), "GET " + path
}

func signInAs(t *testing.T, s *rig.System, provider *ssotest.Provider, login string) rig.Visitor {
	t.Helper()
	visitor, callback := visitProvider(t, s, provider, login)
	answer := visitor.Do(callback, "")
	require.Equal(t, "/console/audit?tenant=acme", answer.Header.Get("Location"), answer.Body)
	cookies := answer.Header.Values("Set-Cookie")
	require.Len(t, cookies, 2)
	assert.Contains(t, cookies[0], "Max-Age=0", "the attempt's cookie is deleted")
	session, err := http.ParseSetCookie(cookies[1])
	require.NoError(t, err)
	return visitor.With(session)
}

func testSingleSignOn(t *testing.T, s *rig.System, provider *ssotest.Provider) {
	down := rig.NewVisitor(t, s.ConsoleURL()).Do("GET /oidc/start", "")
	assert.Equal(t, http.StatusServiceUnavailable, down.Status)
	assert.Contains(t, down.Body, "An API key still works")
	provider.Down.Store(false)

	for login, scope := range map[string]string{"root": "admin", "helper": "support", "reader": "read"} {
		assert.Contains(t, signInAs(t, s, provider, login).Page("/audit"), `id="scope">`+scope+"<")
	}
	signInAs(t, s, provider, "root").Do("POST /keys/new", "name=made&scopes=read")
	assert.Regexp(t, `"actor_id":"oidc:root","actor_name":"platform@example.com","action":"key.create"`, s.Call(t, "GET /v1/audit", "").Body)

	onlyAPersonsOwnPortalActsInTheirName(t, s, provider)

	refuses := func(visitor rig.Visitor, callback, cause string) {
		t.Helper()
		answer := visitor.Do(callback, "")
		assert.Equal(t, http.StatusForbidden, answer.Status, cause)
		assert.Contains(t, answer.Body, cause)
		assert.NotContains(t, strings.Join(answer.Header.Values("Set-Cookie"), " "), "hookferry_console")
	}
	outsider, callback := visitProvider(t, s, provider, "outsider")
	refuses(outsider, callback, "these groups: Support, &lt;b&gt;guests&lt;/b&gt;")
	helper, callback := visitProvider(t, s, provider, "helper")
	refuses(outsider, callback, "began in another browser")
	refuses(helper.With(nil), "GET /oidc/callback?code=any&error=made+up", "began in another browser")
	require.Equal(t, http.StatusSeeOther, helper.Do(callback, "").Status)
	refuses(helper, callback, "invalid_grant")
	assert.NotContains(t, s.Output(), ssotest.ClientSecret)
}

func TestAWrongSignInSetupIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	const issuer, complete = "dev --oidc-issuer=https://127.0.0.1:1 ", " --oidc-client-id=a --oidc-read-groups=b"
	for cause, args := range map[string]string{
		"need --oidc-issuer":      "dev" + complete,
		"needs --oidc-client-id":  issuer,
		"nobody could sign in":    issuer + "--oidc-client-id=a",
		"must begin with https":   "dev --oidc-issuer=http://login.example.com" + complete,
		"before /.well-known/":    "dev --oidc-issuer=https://127.0.0.1:1/.well-known/openid-configuration" + complete,
		"--oidc-ca-file":          issuer + "--oidc-ca-file=missing.pem" + complete,
		"without a path":          "dev --console-url=" + externalURL + "/console",
		"--session-lifetime must": "dev --session-lifetime=0s",
		"needs --console-url":     "doctor api --kafka-brokers=127.0.0.1:1 --oidc-issuer=https://127.0.0.1:1" + complete,
	} {
		outcome := rig.Command(t, nil, strings.Fields(args)...)
		assert.NotZero(t, outcome.Status, args)
		assert.Contains(t, outcome.Stderr, cause)
	}
}
