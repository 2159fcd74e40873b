//go:build browser

package browser

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

func TestSigningInKeysAndTheAuditTrail(t *testing.T) {
	t.Parallel()
	provider := ssotest.Start(t, map[string]ssotest.Account{
		"admin":    {Token: ssotest.Claims{"email": "platform@example.com", "groups": []string{"platform"}}},
		"outsider": {Token: ssotest.Claims{"email": "guest@example.com", "groups": []string{"guests", "sales"}}},
	})
	s := start(t, "--oidc-issuer="+provider.Issuer, "--oidc-client-id="+ssotest.ClientID, "--oidc-client-secret="+ssotest.ClientSecret, "--oidc-admin-groups=platform")
	b, console := newTour(t), s.ConsoleURL()
	logIn := func(login string) {
		b.follow("#single-sign-on")
		b.follow(`a[href$="login=` + login + `"]`)
	}

	b.visit("console-sign-in", console+"/keys", "Sign in to the console")
	logIn("outsider")
	b.fill("#key", "hfk_MISTYPED")
	b.inspect("console-sign-in-refused", "these groups: guests, sales")
	b.follow("#sign-in")
	b.awaitText("#key-problem", "not a valid API key")
	logIn("admin")
	b.inspect("console-keys-empty", "No keys yet")
	assert.Equal(t, "platform@example.com", b.text("#visitor"))
	assert.Empty(t, evaluate[string](b.tab, "document.cookie"))

	const name = "<b>On-call</b> rota"
	b.follow("#new-key")
	b.fill("#name", name)
	b.fill("#tenant", "not a tenant")
	b.follow("#create")
	b.inspect("console-key-mistakes", "Choose at least one")
	b.fill("#tenant", "")
	b.click("#scope-admin")
	b.follow("#create")
	b.inspect("console-key-created", "shown only once")
	key := b.text("#key-text")

	tenant := s.Tenant(t, "acme")
	s.Call(t, "POST /v1/keys", `{"name": "billing", "scopes": ["publish", "read"], "tenant": "acme"}`)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	s.CallWithKey(t, key, "PATCH /v1/tenants/acme/endpoints/"+e.ID, `{"description": "Orders", "rate_limit": 5}`)
	tenant.OpenPortal(`{"user": "<img src=x>"}`).Do("POST /endpoints/"+e.ID+"/test", "")
	b.follow("#done")
	b.inspect("console-keys", name)
	assert.NotContains(t, b.text("body"), key)

	b.visit("console-audit", console+"/audit", "<img src=x>")
	assert.Zero(t, b.count("#entries img, #entries b"))
	assert.Equal(t, 3, b.count(`#entries a[href="/console/tenants/acme/endpoints/`+e.ID+`"]`))
	b.fill("#actor_name", "platform@example.com")
	b.follow("#filter")
	assert.Regexp(t, `(?s)Created an API key.*Signed in`, b.text("#entries"))
	assert.Equal(t, 2, b.count("#entries tbody tr"))
	b.visit("console-audit-no-match", console+"/audit?tenant=globex", "No entries match")
	b.visit("console-audit-actor", console+"/audit?actor_id=root", "Only what root did")

	b.follow("#sign-out")
	b.awaitText("#notice", "You have signed out")
	b.signIn(s, key)
	b.open(console + "/keys")
	b.follow(`a[aria-label="Revoke ` + name + `"]`)
	b.inspect("console-key-revoke", "you will be signed out")
	b.follow("#confirm")
	b.awaitText("h1", "Sign in to the console")
	assert.Equal(t, http.StatusUnauthorized, s.CallWithKey(t, key, "GET /v1/status", "").Status)

	// Only dev prints a link.
	if s.Flag("--data-dir") != "" {
		link := rig.Until(t, "the link", func() (string, bool) {
			link := regexp.MustCompile(`\S+/sign-in#token=\w+\n`).FindString(s.Output())
			return strings.TrimSpace(link), link != ""
		})
		call(b.tab, page.Navigate, page.NavigateParams{URL: link})
		b.awaitText("#visitor", "--api-key")
		assert.Equal(t, console+"/", evaluate[string](b.tab, "location.href"))
	}
}
