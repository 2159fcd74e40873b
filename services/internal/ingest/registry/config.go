package registry

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// nextURL finds the commas between URLs, but not one in a password.
var nextURL = regexp.MustCompile(`\s*,\s*(https?://)`)

// config is the schema_registry section.
type config struct {
	// urls may each hold several, with commas between them.
	urls                            []secret
	username, password, bearerToken secret
	oauth                           *oauthConfig
	// logicalCluster and identityPool tell Confluent Cloud what a token is for.
	logicalCluster, identityPool string
	tls                          tlsdial.Files
}

type oauthConfig struct {
	tokenURL, audience     string
	clientID, clientSecret secret
	scopes                 []string
}

// Read parses the config file's schema_registry section. It reads no secret and makes no connection.
func Read(section setting.Value) (*Client, error) {
	c := new(config)
	if !section.IsMapping() {
		// MustBe would quote a URL with its password.
		return nil, section.Errorf("must have keys of its own, such as url: https://registry.example.com")
	}
	if err := section.EachMember(c.set); err != nil {
		return nil, err
	}
	if err := c.check(); err != nil {
		return nil, section.Errorf("%s", err)
	}
	for _, s := range c.urls {
		if s.text != "" {
			if _, err := c.parseURLs(s); err != nil {
				return nil, err
			}
		}
	}
	return newClient(c), nil
}

func (c *config) set(key setting.Value) (err error) {
	switch key.Name {
	case "url":
		err = c.setURLs(key)
	case "username":
		c.username, err = readSecret(key)
	case "password":
		c.password, err = readSecret(key)
	case "bearer_token":
		c.bearerToken, err = readSecret(key)
	case "oauth":
		c.oauth, err = readOAuth(key)
	case "logical_cluster":
		c.logicalCluster, err = key.Text("an id such as lsrc-abc123")
	case "identity_pool":
		c.identityPool, err = key.Text("an id such as pool-abcd")
	case "ca_file":
		c.tls.CA, err = key.Path()
	case "cert_file":
		c.tls.Cert, err = key.Path()
	case "key_file":
		c.tls.Key, err = key.Path()
	default:
		err = key.Errorf("unknown key; the keys are url, username, password, bearer_token, oauth, logical_cluster, identity_pool, " +
			"ca_file, cert_file, key_file")
	}
	return err
}

func (c *config) setURLs(key setting.Value) error {
	for _, item := range oneOrMany(key) {
		s, err := readSecret(item)
		if err != nil {
			return err
		}
		c.urls = append(c.urls, s)
	}
	return nil
}

func oneOrMany(key setting.Value) []setting.Value {
	if items, err := key.Items(""); err == nil {
		return items
	}
	return []setting.Value{key}
}

func (c *config) check() error {
	hasToken := c.bearerToken.isSet() || c.oauth != nil
	switch {
	case len(c.urls) == 0:
		return errors.New("needs a url")
	case c.username.isSet() != c.password.isSet():
		return errors.New("needs both username and password, or neither")
	case c.username.isSet() && hasToken, c.bearerToken.isSet() && c.oauth != nil:
		return errors.New("takes only one of username, bearer_token and oauth")
	case c.logicalCluster+c.identityPool != "" && !hasToken:
		return errors.New("logical_cluster and identity_pool need oauth or bearer_token")
	case (c.tls.Cert == "") != (c.tls.Key == ""):
		return errors.New("needs both cert_file and key_file, or neither")
	}
	return nil
}

// servers returns the URLs as they are now.
func (c *config) servers() (all []*url.URL, err error) {
	for _, s := range c.urls {
		some, err := c.parseURLs(s)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func (c *config) parseURLs(s secret) (servers []*url.URL, err error) {
	list, err := s.value()
	if err != nil {
		return nil, err
	}
	for text := range strings.SplitSeq(nextURL.ReplaceAllString(list, "\n$1"), "\n") {
		server, ok := parseURL(text)
		switch {
		case !ok || server.RawQuery != "" || server.Fragment != "" || strings.Contains(server.Path, "@"):
			// The URL is not quoted, because it may hold a password.
			return nil, s.key.Errorf("must be like https://registry.example.com; in a password, write / as %%2F, ? as %%3F and # as %%23")
		case server.User != nil && (c.username.isSet() || c.bearerToken.isSet() || c.oauth != nil):
			return nil, s.key.Errorf("has a user name, so username, bearer_token and oauth cannot be set too")
		case server.Scheme == "http" && c.tls != tlsdial.Files{}:
			return nil, s.key.Errorf("must start with https://, because ca_file or cert_file is set")
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func parseURL(text string) (*url.URL, bool) {
	address, err := url.Parse(strings.TrimSpace(text))
	return address, err == nil && address.Hostname() != "" && (address.Scheme == "https" || address.Scheme == "http")
}

func readOAuth(section setting.Value) (*oauthConfig, error) {
	o := new(oauthConfig)
	if section.IsMapping() {
		if err := section.EachMember(o.set); err != nil {
			return nil, err
		}
	}
	if o.tokenURL == "" || !o.clientID.isSet() || !o.clientSecret.isSet() {
		return nil, section.Errorf("needs token_url, client_id and client_secret")
	}
	return o, nil
}

func (o *oauthConfig) set(key setting.Value) (err error) {
	switch key.Name {
	case "token_url":
		o.tokenURL = key.Scalar()
		if address, ok := parseURL(o.tokenURL); !ok || address.User != nil {
			err = key.Errorf("must be like https://login.example.com/oauth2/token")
		}
	case "client_id":
		o.clientID, err = readSecret(key)
	case "client_secret":
		o.clientSecret, err = readSecret(key)
	case "audience":
		o.audience, err = key.Text("a text")
	case "scopes":
		for _, item := range oneOrMany(key) {
			scope, err := item.Text("a scope, or a list of them")
			if err != nil {
				return err
			}
			o.scopes = append(o.scopes, scope)
		}
	default:
		err = key.Errorf("unknown key; the keys are token_url, client_id, client_secret, scopes, audience")
	}
	return err
}
