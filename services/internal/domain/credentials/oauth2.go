package credentials

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxOAuth2FieldBytes = 2 << 10

// scopeToken is the grammar of RFC 6749, section 3.3.
var scopeToken = regexp.MustCompile(`^[!#-\[\]-~]+$`)

// OAuth2 is how an endpoint's access token is fetched, by the client credentials grant.
type OAuth2 struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes,omitempty"`
	Audience     string   `json:"audience,omitempty"`
	// AllowedNetworksOnly is to TokenURL what the field of Credentials is to the endpoint's URL.
	AllowedNetworksOnly bool `json:"allowed_networks_only,omitempty"`
}

// Clean checks new settings, and returns them as they are to be stored: trimmed, with one scope in each element. An error
// starts with the name of the field.
func (o OAuth2) Clean() (OAuth2, error) {
	var err error
	if o.TokenURL, err = cleanTokenURL(o.TokenURL); err != nil {
		return OAuth2{}, fmt.Errorf("token_url: %w", err)
	}
	if o.ClientID, err = cleanOAuth2Field(o.ClientID, true); err != nil {
		return OAuth2{}, fmt.Errorf("client_id: %w", err)
	}
	if o.ClientSecret, err = cleanOAuth2Field(o.ClientSecret, true); err != nil {
		return OAuth2{}, fmt.Errorf("client_secret: %w", err)
	}
	if o.Audience, err = cleanOAuth2Field(o.Audience, false); err != nil {
		return OAuth2{}, fmt.Errorf("audience: %w", err)
	}
	if o.Scopes, err = cleanScopes(o.Scopes); err != nil {
		return OAuth2{}, fmt.Errorf("scopes: %w", err)
	}
	return o, nil
}

func cleanTokenURL(raw string) (string, error) {
	clean, err := CleanURL(raw)
	if err != nil {
		return "", err
	}
	if findLogin(clean) != (login{}) {
		return "", errors.New("the URL has a login in it: give that as client_id and client_secret")
	}
	return clean, CheckNoMaskInURL(clean)
}

func cleanOAuth2Field(value string, required bool) (string, error) {
	switch value = strings.TrimFunc(value, isBlank); {
	case value == "" && required:
		return "", errors.New("is required")
	case len(value) > maxOAuth2FieldBytes:
		return "", fmt.Errorf("has %d bytes, and the limit is %d", len(value), maxOAuth2FieldBytes)
	case !isPrintable(value):
		return "", errors.New("has a line break, a control character or invalid UTF-8 in it")
	case isEditedMask(value):
		return "", errors.New("has stars that would be sent as they are: write its whole value")
	}
	return value, nil
}

func cleanScopes(given []string) (scopes []string, err error) {
	all := strings.Join(given, " ")
	if len(all) > maxOAuth2FieldBytes {
		return nil, fmt.Errorf("they have %d bytes, and the limit is %d", len(all), maxOAuth2FieldBytes)
	}
	for scope := range strings.FieldsFuncSeq(all, isBlank) {
		if !scopeToken.MatchString(scope) {
			return nil, fmt.Errorf("%.64q is not a scope, which is ASCII without quotes or backslashes", scope)
		}
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes, nil
}

// Restore puts the stored secret in place of the mask, unless it would go to another server. stored may be nil.
func (o OAuth2) Restore(stored *OAuth2) (OAuth2, error) {
	if stored != nil {
		o.TokenURL = Credentials{URL: stored.TokenURL}.RestoreURL(o.TokenURL)
	}
	switch {
	case o.ClientSecret != Mask:
	case stored == nil:
		return OAuth2{}, fmt.Errorf("client_secret: none is stored for %s to stand for: give the secret", Mask)
	case Credentials{URL: stored.TokenURL}.LeavesOrigin(o.TokenURL):
		return OAuth2{}, errors.New("client_secret: the stored secret is not sent to another scheme, host or port: give it again with the new token_url")
	default:
		o.ClientSecret = stored.ClientSecret
	}
	return o, nil
}

// BasicLogin is the client's id and secret for an Authorization header, encoded as in RFC 6749, section 2.3.1.
func (o OAuth2) BasicLogin() string {
	return base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(o.ClientID) + ":" + url.QueryEscape(o.ClientSecret)))
}

// PlainBasicLogin is BasicLogin for the servers that do not percent-decode it.
func (o OAuth2) PlainBasicLogin() string {
	return base64.StdEncoding.EncodeToString([]byte(o.ClientID + ":" + o.ClientSecret))
}

func (o *OAuth2) masked() *OAuth2 {
	if o == nil {
		return nil
	}
	return &OAuth2{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: Mask, Scopes: slices.Clone(o.Scopes), Audience: o.Audience}
}

func (o *OAuth2) sensitiveTexts() []string {
	if o == nil {
		return nil
	}
	return append(urlCredentials(o.TokenURL), o.ClientSecret, o.BasicLogin(), o.PlainBasicLogin())
}
