package kafkaauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokenMargin is how long before its expiry a token is replaced, because the broker ends the session when it expires.
const tokenMargin = time.Minute

// extensionNames are those that RFC 7628 allows.
var extensionNames = regexp.MustCompile(`^[A-Za-z]+$`)

// OAuth is where bearer tokens come from: an issuer, or a file that something else keeps fresh.
type OAuth struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	Audience                         string
	TokenFile                        string
	// Extensions go to the broker with the token.
	Extensions map[string]string
}

func (o OAuth) isSet() bool { return o.hasIssuer() || o.TokenFile != "" || len(o.Extensions) > 0 }

func (o OAuth) hasIssuer() bool {
	return o.TokenURL+o.ClientID+o.ClientSecret+o.Audience != "" || len(o.Scopes) > 0
}

func (o OAuth) mechanism() (sasl.Mechanism, error) {
	for name := range o.Extensions {
		if !extensionNames.MatchString(name) || name == "auth" {
			return nil, fmt.Errorf("--kafka-oauth-extensions: a name must be only letters, and not auth, but one is %q", name)
		}
	}
	tokens, err := o.source()
	if err != nil {
		return nil, err
	}
	return oauth.Oauth(func(context.Context) (oauth.Auth, error) {
		token, err := tokens.Token()
		if err != nil {
			return oauth.Auth{}, &credentialsError{err, "check the --kafka-oauth flags"}
		}
		return oauth.Auth{Token: token.AccessToken, Extensions: o.Extensions}, nil
	}), nil
}

func (o OAuth) source() (oauth2.TokenSource, error) {
	if o.TokenFile != "" && !o.hasIssuer() {
		_, err := tokenFile(o.TokenFile).Token()
		return tokenFile(o.TokenFile), err
	}
	if o.TokenFile != "" || o.TokenURL == "" || o.ClientID == "" || o.ClientSecret == "" {
		return nil, errors.New("--kafka-sasl=oauthbearer needs either --kafka-oauth-token-file alone, " +
			"or --kafka-oauth-token-url with --kafka-oauth-client-id and --kafka-oauth-client-secret")
	}
	if address, err := url.Parse(o.TokenURL); err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("--kafka-oauth-token-url must be like https://login.example.com/oauth2/token")
	}
	config := &clientcredentials.Config{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes}
	if o.Audience != "" {
		config.EndpointParams = url.Values{"audience": {o.Audience}}
	}
	return oauth2.ReuseTokenSourceWithExpiry(nil, issuer{config}, tokenMargin), nil
}

type tokenFile string

func (path tokenFile) Token() (*oauth2.Token, error) {
	content, err := os.ReadFile(string(path))
	if err != nil {
		return nil, fmt.Errorf("--kafka-oauth-token-file: %w", err)
	}
	token := strings.TrimSpace(string(content))
	if token == "" {
		return nil, fmt.Errorf("--kafka-oauth-token-file: %s is empty", path)
	}
	return &oauth2.Token{AccessToken: token}, nil
}

type issuer struct{ config *clientcredentials.Config }

func (i issuer) Token() (*oauth2.Token, error) {
	token, err := i.config.Token(context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: credentialsTimeout}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The library's message quotes the body, which may echo the secret.
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the token URL answered %d %.40s", refusal.Response.StatusCode, refusal.ErrorCode)))
	}
	if err == nil && token.Expiry.IsZero() {
		// The library would keep it for ever.
		token.Expiry = time.Now().Add(2 * tokenMargin)
	}
	return token, err
}
