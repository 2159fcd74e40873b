// Package sso asks an OpenID Connect provider who a person is, by the authorization code flow with PKCE.
package sso

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"
)

// Config names the provider, and the application that is registered there.
type Config struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	// Scopes are asked for in addition to openid, email and profile.
	Scopes []string
	// GroupsClaim is a claim's name, or a path with dots to a nested one.
	GroupsClaim string
	// Roots is nil for the system's certificates.
	Roots *x509.CertPool
}

// Provider is safe for concurrent use.
type Provider struct {
	config     Config
	discovered atomic.Pointer[discovery]
	asking     singleflight.Group
}

// New makes no request, so a provider that is down cannot stop a start.
func New(config Config) *Provider { return &Provider{config: config} }

// Issuer is the provider's URL.
func (p *Provider) Issuer() string { return p.config.Issuer }

// Identity changes with any setting that decides whose groups are believed.
func (p *Provider) Identity() string {
	return fmt.Sprintf("%q %q %q", p.config.Issuer, p.config.ClientID, p.config.GroupsClaim)
}

// RefusedError means that the provider answered, and that its answer lets nobody in. Any other error means that it could not be asked.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

func refusedf(format string, args ...any) error { return RefusedError(fmt.Sprintf(format, args...)) }

// Attempt holds the secrets of one sign-in. The browser keeps them while it is at the provider, so any replica can finish it.
type Attempt struct{ State, Nonce, Verifier string }

// Begin returns the provider's page to send the browser to. The provider sends it back to redirectURL.
func (p *Provider) Begin(ctx context.Context, redirectURL string) (Attempt, string, error) {
	d, err := p.discover(ctx)
	if err != nil {
		return Attempt{}, "", err
	}
	attempt := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return attempt, p.oauth(d, redirectURL).AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Finish takes the query that the browser came back with.
func (p *Provider) Finish(ctx context.Context, redirectURL string, attempt Attempt, query url.Values) (Person, error) {
	switch {
	case !same(attempt.State, query.Get("state")):
		return Person{}, RefusedError("this sign-in began in another browser, or too long ago")
	case query.Get("error") != "":
		return Person{}, refusal(query.Get("error"), query.Get("error_description"))
	}
	d, err := p.discover(ctx)
	if err != nil {
		return Person{}, err
	}
	ctx = oidc.ClientContext(ctx, d.client)
	tokens, err := p.oauth(d, redirectURL).Exchange(ctx, query.Get("code"), oauth2.VerifierOption(attempt.Verifier))
	if response, ok := errors.AsType[*oauth2.RetrieveError](err); ok && response.ErrorCode != "" {
		return Person{}, refusal(response.ErrorCode, response.ErrorDescription)
	} else if err != nil {
		return Person{}, fmt.Errorf("the identity provider gave no token: %w", err)
	}
	token, err := p.verify(ctx, d, tokens, attempt.Nonce)
	if err != nil {
		return Person{}, err
	}
	return p.identify(ctx, d, token, tokens)
}

func (p *Provider) verify(ctx context.Context, d *discovery, tokens *oauth2.Token, nonce string) (*oidc.IDToken, error) {
	text, _ := tokens.Extra("id_token").(string)
	if text == "" {
		return nil, RefusedError("the identity provider sent no ID token; register the console as an OpenID Connect application")
	}
	token, err := d.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, text)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, RefusedError("the ID token has expired; check the clocks of Hookferry and the identity provider")
	} else if err != nil {
		return nil, refusedf("the ID token is not valid: %.300s", err)
	}
	var issuedTo struct {
		Party string `json:"azp"`
	}
	switch {
	case !same(nonce, token.Nonce):
		return nil, RefusedError("the ID token belongs to another sign-in: its nonce differs")
	case token.Claims(&issuedTo) != nil || issuedTo.Party != "" && issuedTo.Party != p.config.ClientID:
		return nil, RefusedError("the ID token was issued to another application")
	case token.Subject == "" || len(token.Subject) > maxSubject || printable(token.Subject) != token.Subject:
		return nil, RefusedError("the ID token has no usable sub claim")
	}
	return token, nil
}

func same(expected, got string) bool {
	return expected != "" && subtle.ConstantTimeCompare([]byte(expected), []byte(got)) == 1
}

// remedies has advice for OAuth's error codes.
var remedies = map[string]string{
	"invalid_client":      "; check --oidc-client-id and --oidc-client-secret",
	"unauthorized_client": "; check --oidc-client-secret, and that the application may use the authorization code flow",
	"invalid_scope":       "; check --oidc-scopes",
}

func refusal(code, description string) error {
	if description != "" {
		description = fmt.Sprintf(" (%.300s)", description)
	}
	return refusedf("the identity provider answered %.64s%s%s", code, description, remedies[code])
}
