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

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"golang.org/x/oauth2"

	"github.com/hookferry/hookferry/services/internal/platform/oauthtoken"
)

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
	from := issuer{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes, Audience: o.Audience}
	// The broker ends the session when its token expires.
	return oauth2.ReuseTokenSourceWithExpiry(nil, from, oauthtoken.Margin), nil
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

type issuer oauthtoken.Issuer

func (i issuer) Token() (*oauth2.Token, error) {
	return oauthtoken.Issuer(i).Token(context.Background(), &http.Client{Timeout: credentialsTimeout})
}
