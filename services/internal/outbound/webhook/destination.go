package webhook

import (
	"cmp"
	"encoding/base64"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// destination is one endpoint's URL, headers and keys, prepared once for many attempts. It never changes,
// so it is safe for concurrent use.
type destination struct {
	client *Client
	// url has no user or password: they are in headers.
	url       *url.URL
	maskedURL string
	origin    string
	// headers are the endpoint's own, sorted by their canonical names.
	headers  []header
	keys     keyring
	redactor redactor
}

// Open prepares an endpoint's destination. It fails if the URL is invalid or there is no secret.
func (c *Client) Open(endpoint credentials.Credentials) (outbound.Destination, error) {
	u, err := credentials.ParseURL(endpoint.URL)
	if err != nil {
		return nil, err
	}
	if endpoint.Secret == "" {
		return nil, errors.New("the endpoint has no secret to sign with")
	}
	login := basicToken(u.User)
	u.User = nil
	return &destination{
		client:    c,
		url:       u,
		maskedURL: credentials.MaskURL(endpoint.URL),
		origin:    origin(u),
		headers:   endpointHeaders(endpoint.Headers, login),
		keys:      newKeyring(endpoint),
		redactor:  newRedactor(append(endpoint.SensitiveTexts(), login)),
	}, nil
}

// Host returns scheme://host:port, which is the same for destinations that share connections.
func (d *destination) Host() string { return d.origin }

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
		headers = append(headers, header{name: name, value: values[name], secret: true})
	}
	return headers
}
