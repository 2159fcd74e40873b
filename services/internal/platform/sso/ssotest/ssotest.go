// Package ssotest is an OpenID Connect provider on loopback. It checks the client's secret, redirect URI and PKCE as a real one does.
package ssotest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// The one application that is registered.
const (
	ClientID     = "console"
	ClientSecret = "the-consoles-secret"
)

// Claims are the members of a JSON object.
type Claims map[string]any

// Account is what the provider says about one person. Token's claims replace those that a valid ID token would have.
type Account struct {
	Token, UserInfo Claims
	// Forged signs the token with a key that is not published.
	Forged bool
}

// Provider has an account for each login.
type Provider struct {
	Issuer string
	// Down makes it answer everything with 503.
	Down atomic.Bool

	accounts      map[string]Account
	key, otherKey *ecdsa.PrivateKey
	// codes has the query of each authorization that has not been redeemed.
	codes sync.Map
}

// Start serves until the test ends. Its name is localhost, so a browser takes it for another site than 127.0.0.1.
func Start(tb testing.TB, accounts map[string]Account) *Provider {
	p := &Provider{accounts: accounts, key: newKey(tb), otherKey: newKey(tb)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.describe)
	mux.Handle("GET /keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "key", Algorithm: oidc.ES256}}})
	mux.HandleFunc("GET /authorize", p.authorize)
	mux.HandleFunc("POST /token", p.redeem)
	mux.HandleFunc("GET /userinfo", p.userInfo)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.Down.Load() {
			http.Error(w, "down for maintenance", http.StatusServiceUnavailable)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	p.Issuer = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return p
}

func newKey(tb testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(tb, err)
	return key
}

// LogIn does what a person does at the provider's page, and returns where the browser is sent back to.
func (p *Provider) LogIn(tb testing.TB, page, login string) *url.URL {
	tb.Helper()
	response := httptest.NewRecorder()
	p.authorize(response, httptest.NewRequestWithContext(tb.Context(), http.MethodGet, page+"&login="+url.QueryEscape(login), nil))
	back, err := url.Parse(response.Header().Get("Location"))
	require.NoError(tb, err)
	return back
}

func (p *Provider) describe(w http.ResponseWriter, _ *http.Request) {
	respond(w, http.StatusOK, Claims{
		"issuer": p.Issuer, "authorization_endpoint": p.Issuer + "/authorize", "token_endpoint": p.Issuer + "/token", "jwks_uri": p.Issuer + "/keys",
		"userinfo_endpoint": p.Issuer + "/userinfo", "id_token_signing_alg_values_supported": []string{oidc.ES256},
	})
}

// authorize shows a link for each account. A login without an account is denied.
func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if !query.Has("login") {
		fmt.Fprint(w, "<!doctype html><title>Identity provider</title><h1>Choose an account</h1>")
		for login := range p.accounts {
			fmt.Fprintf(w, `<p><a href="%s&amp;login=%s">%s</a>`, html.EscapeString(r.URL.RequestURI()), url.QueryEscape(login), html.EscapeString(login))
		}
		return
	}
	answer := url.Values{"state": {query.Get("state")}}
	if _, known := p.accounts[query.Get("login")]; known && query.Get("client_id") == ClientID && strings.HasPrefix(query.Get("scope"), "openid ") {
		answer.Set("code", rand.Text())
		p.codes.Store(answer.Get("code"), query)
	} else {
		answer.Set("error", "access_denied")
	}
	http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (p *Provider) redeem(w http.ResponseWriter, r *http.Request) {
	stored, _ := p.codes.LoadAndDelete(r.PostFormValue("code"))
	asked, _ := stored.(url.Values)
	if id, secret, _ := r.BasicAuth(); id != ClientID || secret != ClientSecret {
		respond(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
		return
	}
	if asked.Get("redirect_uri") != r.PostFormValue("redirect_uri") || asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
		respond(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
		return
	}
	login, key := asked.Get("login"), p.key
	claims := Claims{"iss": p.Issuer, "sub": login, "aud": ClientID, "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce")}
	maps.Copy(claims, p.accounts[login].Token)
	if p.accounts[login].Forged {
		key = p.otherKey
	}
	encoded, _ := json.Marshal(claims)
	respond(w, http.StatusOK, Claims{"token_type": "Bearer", "access_token": login, "id_token": oidctest.SignIDToken(key, "key", oidc.ES256, string(encoded))})
}

func (p *Provider) userInfo(w http.ResponseWriter, r *http.Request) {
	login := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	claims := Claims{"sub": login}
	maps.Copy(claims, p.accounts[login].UserInfo)
	respond(w, http.StatusOK, claims)
}

func respond(w http.ResponseWriter, status int, body Claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
