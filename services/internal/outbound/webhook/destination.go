package webhook

import (
	"cmp"
	"encoding/base64"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// destination is one endpoint's URL, headers and keys, prepared once for many attempts. It is safe
// for concurrent use.
type destination struct {
	server
	// shortURL and fingerprint are all that an attempt keeps of the URL.
	shortURL    string
	fingerprint []byte
	origin      string
	signer      *message.Signer
	// bearer is nil without OAuth2.
	bearer *bearer

	// failed says that the latest attempt did not deliver.
	failed atomic.Bool
}

// Open prepares an endpoint's destination. It fails if the URL is invalid or there is no secret.
func (c *Client) Open(endpoint credentials.Credentials) (outbound.Destination, error) {
	u, err := credentials.ParseURL(endpoint.URL)
	if err != nil {
		return nil, err
	}
	signer, err := message.NewSigner(endpoint)
	if err != nil {
		return nil, err
	}
	identity, err := egress.NewIdentity(endpoint.TLS)
	if err != nil {
		return nil, err
	}
	login := basicToken(u.User)
	u.User = nil
	headers := endpointHeaders(endpoint.Headers, login)
	d := &destination{
		server: server{
			client: c, url: u, hostHeader: hostHeader(u), headers: headers, identity: identity,
			redactor: credentials.NewRedactor(endpoint, login), allowedNetworksOnly: endpoint.AllowedNetworksOnly,
		},
		shortURL:    credentials.ShortenURL(endpoint.URL),
		fingerprint: endpoint.URLFingerprint(),
		origin:      origin(u),
		signer:      signer.ForHTTP(u, headers),
	}
	if d.bearer, err = newBearer(&d.server, endpoint); err != nil {
		return nil, err
	}
	return d, nil
}

// Host returns scheme://host:port, without the token server.
func (d *destination) Host() string { return d.origin }

func origin(u *url.URL) string {
	return u.Scheme + "://" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort(u)))
}

func defaultPort(u *url.URL) string {
	if u.Scheme == "http" {
		return "80"
	}
	return "443"
}

// basicToken is empty if the URL names neither a user nor a password.
func basicToken(user *url.Userinfo) string {
	password, _ := user.Password()
	if user.Username() == "" && password == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// hostHeader leaves out a default port, as other clients do. Some servers know their site only by the bare name.
func hostHeader(u *url.URL) string {
	if strings.TrimLeft(u.Port(), "0") == defaultPort(u) {
		return strings.TrimSuffix(u.Host, ":"+u.Port())
	}
	return u.Host
}

// endpointHeaders lets a custom Authorization replace the URL's login.
func endpointHeaders(custom map[string]string, basicToken string) message.Headers {
	headers := make(message.Headers, 0, len(custom)+1)
	for name, value := range custom {
		headers = append(headers, message.Header{Name: message.WireName(name), Value: value, Secret: true})
	}
	if basicToken != "" && !headers.Has(authorization) {
		headers = append(headers, message.Header{Name: authorization, Value: "Basic " + basicToken, Secret: true})
	}
	slices.SortFunc(headers, func(a, b message.Header) int { return strings.Compare(a.Name, b.Name) })
	return headers
}
