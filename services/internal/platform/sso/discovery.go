package sso

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	requestTimeout   = 10 * time.Second
	maxResponseBytes = 1 << 20
)

// discovery is what the provider has published about itself.
type discovery struct {
	*oidc.Provider
	client *http.Client
	// authMethods are the ways in which it takes a client secret.
	authMethods []string
}

// Check reports whether the provider's configuration can be read.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

// discover reads the provider's configuration at its first use. Visitors share one request, and a failure is not remembered.
func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if d := p.discovered.Load(); d != nil {
		return d, nil
	}
	select {
	case result := <-p.asking.DoChan("", func() (any, error) { return nil, p.readConfiguration(context.WithoutCancel(ctx)) }):
		return p.discovered.Load(), result.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("the identity provider at %s does not answer: %w", p.config.Issuer, ctx.Err())
	}
}

func (p *Provider) readConfiguration(ctx context.Context) error {
	client := p.newClient()
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, client), p.config.Issuer)
	if err != nil {
		client.CloseIdleConnections()
		return p.explainDiscovery(err)
	}
	var published struct {
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if provider.Claims(&published) != nil || provider.Endpoint().AuthURL == "" || provider.Endpoint().TokenURL == "" {
		return fmt.Errorf("the identity provider at %s does not offer the authorization code flow; check --oidc-issuer", p.config.Issuer)
	}
	p.discovered.Store(&discovery{provider, client, published.AuthMethods})
	return nil
}

func (p *Provider) explainDiscovery(err error) error {
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return fmt.Errorf("the identity provider calls itself %.200q, but --oidc-issuer is %q; they must be exactly the same", mismatch.Discovered, p.config.Issuer)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("the identity provider's certificate is not trusted; give its CA in --oidc-ca-file: %w", err)
	}
	return fmt.Errorf("cannot read the configuration of the identity provider at %s: %.200s", p.config.Issuer, err.Error())
}

func (p *Provider) oauth(d *discovery, redirectURL string) *oauth2.Config {
	// If it is left to guess, oauth2 tries both styles, and reports only that the second try's code was used up.
	endpoint := d.Endpoint()
	endpoint.AuthStyle = oauth2.AuthStyleInParams
	if p.config.ClientSecret != "" && (d.authMethods == nil || slices.Contains(d.authMethods, "client_secret_basic")) {
		endpoint.AuthStyle = oauth2.AuthStyleInHeader
	}
	scopes := append([]string{oidc.ScopeOpenID, "email", "profile"}, p.config.Scopes...)
	slices.Sort(scopes[1:])
	return &oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: endpoint, RedirectURL: redirectURL, Scopes: slices.Compact(scopes),
	}
}

// newClient bypasses the egress guard: the operator chose the provider, which is often on a private network.
func (p *Provider) newClient() *http.Client {
	return &http.Client{Timeout: requestTimeout, Transport: boundedTransport{&http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: p.config.Roots}, MaxConnsPerHost: 16, IdleConnTimeout: time.Minute,
	}}}
}

// boundedTransport limits responses, which go-oidc reads whole.
type boundedTransport struct{ *http.Transport }

func (t boundedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	}
	return response, err
}
