package webhook

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// Target is a destination, prepared once for many attempts. It never changes,
// so it is safe for concurrent use.
type Target struct {
	// url has no user or password: they are in headers.
	url       *url.URL
	maskedURL string
	origin    string
	// headers are the endpoint's own, sorted by their canonical names.
	headers  []header
	keys     keyring
	redactor redactor
}

// NewTarget prepares d for sending.
func NewTarget(d credentials.Credentials) (*Target, error) {
	u, err := credentials.ParseURL(d.URL)
	if err != nil {
		return nil, err
	}
	if d.Secret == "" {
		return nil, errors.New("the endpoint has no secret to sign with")
	}
	login := basicToken(u.User)
	u.User = nil
	return &Target{
		url:       u,
		maskedURL: credentials.MaskURL(d.URL),
		origin:    origin(u),
		headers:   endpointHeaders(d.Headers, login),
		keys:      newKeyring(d),
		redactor:  newRedactor(append(d.SensitiveTexts(), login)),
	}, nil
}

// Host returns scheme://host:port, which is the same for targets that share connections.
func (t *Target) Host() string { return t.origin }

func origin(u *url.URL) string {
	defaultPort := "443"
	if u.Scheme == "http" {
		defaultPort = "80"
	}
	return u.Scheme + "://" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort))
}

// basicToken is empty if the URL names neither a user nor a password.
func basicToken(user *url.Userinfo) string {
	password, _ := user.Password()
	if user.Username() == "" && password == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// endpointHeaders lets a custom Authorization replace the URL's login.
func endpointHeaders(custom map[string]string, basicToken string) []header {
	values := make(map[string]string, len(custom)+1)
	if basicToken != "" {
		values["Authorization"] = "Basic " + basicToken
	}
	for name, value := range custom {
		values[http.CanonicalHeaderKey(name)] = value
	}
	headers := make([]header, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		headers = append(headers, header{name: name, value: values[name], confidential: true})
	}
	return headers
}

// Open makes a Client an outbound.Connector.
func (c *Client) Open(d credentials.Credentials) (outbound.Destination, error) {
	target, err := NewTarget(d)
	if err != nil {
		return nil, err
	}
	return destination{c, target}, nil
}

type destination struct {
	client *Client
	*Target
}

func (d destination) Send(ctx context.Context, r outbound.Request) (delivery.Result, error) {
	return d.client.Send(ctx, Request{Delivery: r.Delivery, Target: d.Target, Profile: r.Profile, Test: r.Test})
}
