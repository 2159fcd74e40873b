// Package oauthtoken gets bearer tokens for backends, with OAuth's client credentials.
package oauthtoken

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Margin is how long before its expiry a token should be replaced.
const Margin = time.Minute

// Issuer is a token URL and what is sent to it.
type Issuer struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	Audience                         string
}

// Token asks for a new token, which always has an expiry. An error never holds the secret.
func (i Issuer) Token(ctx context.Context, client *http.Client) (*oauth2.Token, error) {
	config := &clientcredentials.Config{TokenURL: i.TokenURL, ClientID: i.ClientID, ClientSecret: i.ClientSecret, Scopes: i.Scopes}
	if i.Audience != "" {
		config.EndpointParams = url.Values{"audience": {i.Audience}}
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The library's message quotes the body, which may echo the secret.
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the token URL answered %d %.40s", refusal.Response.StatusCode, refusal.ErrorCode)))
	}
	if err == nil && token.Expiry.IsZero() {
		// The library would keep it for ever.
		token.Expiry = time.Now().Add(2 * Margin)
	}
	return token, err
}
