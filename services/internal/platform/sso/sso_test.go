package sso_test

import (
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

const (
	redirectURL = "https://console.example.com/console/oidc/callback"
	address     = "support@example.com"
)

type claims = ssotest.Claims

var staff = []string{"staff"}

// signIn is a sign-in whose browser has come back from the provider.
type signIn struct {
	client  *sso.Provider
	attempt sso.Attempt
	query   url.Values
}

func configFor(server *ssotest.Provider, claim string) sso.Config {
	return sso.Config{Issuer: server.Issuer, ClientID: ssotest.ClientID, ClientSecret: ssotest.ClientSecret, GroupsClaim: claim}
}

func begin(t *testing.T, server *ssotest.Provider, config sso.Config, login string) signIn {
	t.Helper()
	client := sso.New(config)
	attempt, page, err := client.Begin(t.Context(), redirectURL)
	require.NoError(t, err)
	return signIn{client, attempt, server.LogIn(t, page, login).Query()}
}

func (s signIn) finish(t *testing.T) (sso.Person, error) {
	return s.client.Finish(t.Context(), redirectURL, s.attempt, s.query)
}

func (s signIn) requireRefusal(t *testing.T, cause string) {
	t.Helper()
	_, err := s.finish(t)
	require.ErrorAs(t, err, new(sso.RefusedError))
	assert.ErrorContains(t, err, cause)
}

func TestGroupsAndNamesAreFoundWhereProvidersPutThem(t *testing.T) {
	for shape, c := range map[string]struct {
		token, userInfo claims
		claim, name     string
		groups          []string
	}{
		"Dex":            {claims{"email": address, "email_verified": true, "groups": staff}, nil, "groups", address, staff},
		"Okta":           {nil, claims{"email": address, "groups": staff}, "groups", address, staff},
		"Entra ID":       {claims{"preferred_username": address, "name": "Support", "roles": staff}, nil, "roles", address, staff},
		"Keycloak":       {claims{"email": address, "email_verified": false, "preferred_username": "support", "realm_access": claims{"roles": staff}}, nil, "realm_access.roles", "support", staff},
		"Google, domain": {claims{"email": address, "hd": "example.com"}, nil, "hd", address, []string{"example.com"}},
		"Google, email":  {claims{"email": address, "email_verified": "true"}, nil, "email", address, []string{address}},
		"a URL as claim": {claims{"name": "Sup\x00port\u202e", "https://example.com/groups": staff}, nil, "https://example.com/groups", "Support", staff},
		"no name":        {claims{"groups": []string{}}, nil, "groups", "id-1", []string{}},
	} {
		t.Run(shape, func(t *testing.T) {
			server := ssotest.Start(t, map[string]ssotest.Account{"id-1": {Token: c.token, UserInfo: c.userInfo}})
			person, err := begin(t, server, configFor(server, c.claim), "id-1").finish(t)
			require.NoError(t, err)
			assert.Equal(t, sso.Person{Subject: "id-1", Name: c.name, Groups: c.groups}, person)
		})
	}
}

func TestABadTokenIsRefused(t *testing.T) {
	for cause, account := range map[string]ssotest.Account{
		"its nonce differs":       {Token: claims{"groups": staff, "nonce": "of another sign-in"}},
		"expected audience":       {Token: claims{"groups": staff, "aud": "another-application"}},
		"to another application":  {Token: claims{"groups": staff, "aud": []string{ssotest.ClientID, "other"}, "azp": "other"}},
		"by a different provider": {Token: claims{"groups": staff, "iss": "https://elsewhere.example.com"}},
		"has expired":             {Token: claims{"groups": staff, "exp": time.Now().Add(-time.Hour).Unix()}},
		"verify signature":        {Token: claims{"groups": staff}, Forged: true},
		"no usable sub":           {Token: claims{"groups": staff, "sub": ""}},
		"about another person":    {UserInfo: claims{"groups": staff, "sub": "id-2"}},
		`no "groups" claim`:       {Token: claims{"roles": staff}},
		"you are in too many":     {Token: claims{"_claim_names": claims{"groups": "src1"}, "_claim_sources": claims{"src1": claims{}}}},
	} {
		t.Run(cause, func(t *testing.T) {
			server := ssotest.Start(t, map[string]ssotest.Account{"id-1": account})
			begin(t, server, configFor(server, "groups"), "id-1").requireRefusal(t, cause)
		})
	}
}

func TestABadReturnIsRefused(t *testing.T) {
	server := ssotest.Start(t, map[string]ssotest.Account{"id-1": {Token: claims{"groups": staff, "email": address}}})
	config := configFor(server, "groups")

	s := begin(t, server, config, "id-1")
	s.query.Set("state", "another")
	s.requireRefusal(t, "another browser")
	s.attempt, s.query = sso.Attempt{}, url.Values{"code": s.query["code"]}
	s.requireRefusal(t, "another browser")

	s = begin(t, server, config, "id-1")
	s.query.Set("code", begin(t, server, config, "id-1").query.Get("code"))
	s.requireRefusal(t, "invalid_grant")

	begin(t, server, config, "a stranger").requireRefusal(t, "access_denied")
	begin(t, server, configFor(server, "email"), "id-1").requireRefusal(t, "no verified email address")
	config.ClientSecret = "mistyped"
	begin(t, server, config, "id-1").requireRefusal(t, "check --oidc-client-id and --oidc-client-secret")
}

func TestDiscoverySaysWhatIsWrongAndIsTriedAgain(t *testing.T) {
	server := ssotest.Start(t, nil)
	client := sso.New(configFor(server, "groups"))
	server.Down.Store(true)
	require.ErrorContains(t, client.Check(t.Context()), "503")
	server.Down.Store(false)
	require.NoError(t, client.Check(t.Context()))

	require.ErrorContains(t, sso.New(sso.Config{Issuer: server.Issuer + "/"}).Check(t.Context()), `calls itself "`+server.Issuer+`"`)

	private := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2<<20)) }))
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	defer private.Close()
	require.ErrorContains(t, sso.New(sso.Config{Issuer: private.URL}).Check(t.Context()), "--oidc-ca-file")
	roots := x509.NewCertPool()
	roots.AddCert(private.Certificate())
	require.ErrorContains(t, sso.New(sso.Config{Issuer: private.URL, Roots: roots}).Check(t.Context()), "too large")
}
