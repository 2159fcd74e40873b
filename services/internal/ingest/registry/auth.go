package registry

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"github.com/hookferry/hookferry/services/internal/platform/oauthtoken"
)

// authorizer adds credentials to requests.
type authorizer struct {
	config *config
	// mu is held while a token is fetched, so that one is fetched at a time.
	mu    sync.Mutex
	token *oauth2.Token
}

func (a *authorizer) authorize(request *http.Request, inURL *url.Userinfo) error {
	c := a.config
	for name, value := range map[string]string{"target-sr-cluster": c.logicalCluster, "Confluent-Identity-Pool-Id": c.identityPool} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	switch {
	case inURL != nil:
		password, _ := inURL.Password()
		request.SetBasicAuth(inURL.Username(), password)
	case c.username.isSet():
		username, password, err := both(c.username, c.password)
		request.SetBasicAuth(username, password)
		return err
	case c.bearerToken.isSet() || c.oauth != nil:
		token, err := a.bearerToken(request.Context())
		request.Header.Set("Authorization", "Bearer "+token)
		return err
	}
	return nil
}

func (a *authorizer) bearerToken(ctx context.Context) (string, error) {
	o := a.config.oauth
	if o == nil {
		return a.config.bearerToken.value()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.token != nil && time.Until(a.token.Expiry) > oauthtoken.Margin {
		return a.token.AccessToken, nil
	}
	id, secret, err := both(o.clientID, o.clientSecret)
	if err != nil {
		return "", err
	}
	issuer := oauthtoken.Issuer{TokenURL: o.tokenURL, ClientID: id, ClientSecret: secret, Scopes: o.scopes, Audience: o.audience}
	if a.token, err = issuer.Token(ctx, &http.Client{CheckRedirect: withinServer}); err != nil {
		return "", fmt.Errorf("no token from schema_registry.oauth: %w", withoutURL(err))
	}
	return a.token.AccessToken, nil
}

// forget drops a token that the registry refused.
func (a *authorizer) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.token = nil
}

func both(name, password secret) (string, string, error) {
	nameText, nameErr := name.value()
	passwordText, passwordErr := password.value()
	return nameText, passwordText, cmp.Or(nameErr, passwordErr)
}
