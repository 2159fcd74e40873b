package webhook_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

const bankURL = "https://127.0.0.1/in"

// servingNames answers with the name in the client's certificate, and issues a token that has it.
func servingNames(t *testing.T, config *tls.Config, protocol string) *network {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := "nobody"
		if len(r.TLS.PeerCertificates) > 0 {
			name = r.TLS.PeerCertificates[0].Subject.CommonName
		}
		assert.False(t, r.TLS.DidResume)
		if r.URL.Path == "/token" {
			name = "access_token=of-" + name
		} else if token := r.Header.Get("Authorization"); token != "" && token != "Bearer of-"+name {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, name)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS, server.EnableHTTP2 = config, protocol == "h2"
	server.StartTLS()
	return reaching(t, server)
}

func requestAs(t *testing.T, settings *credentials.TLS) testRequest {
	return requestTo(t, "localoy", credentials.Credentials{URL: bankURL, Secret: secret, TLS: settings})
}

// throughProxy answers CONNECT before it passes each connection on.
func (n *network) throughProxy() {
	n.config.Proxy = &url.URL{Scheme: "http", Host: "proxy.test:3128"}
	n.wrapConns(func(far net.Conn) net.Conn {
		ours, near := net.Pipe()
		go func() {
			exchange(near, "HTTP/1.1 200 OK\r\n\r\n")
			go new(link).carry(far, near)
			new(link).carry(near, far)
		}()
		return ours
	})
}

func TestIdentitiesNeverShareAConnection(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	identities := map[string]*credentials.TLS{
		"ann": tlstest.Settings(t, authority.Issue(t, "ann")), "bob": tlstest.Settings(t, authority.Issue(t, "bob")),
		"nobody": {CA: tlstest.Text(t, authority.File)},
	}
	for _, protocol := range []string{"h2", "http/1.1"} {
		for _, proxied := range []bool{false, true} {
			t.Run(fmt.Sprint(protocol, " proxied ", proxied), func(t *testing.T) {
				config := authority.ServerConfig(t)
				config.ClientAuth = tls.VerifyClientCertIfGiven
				network := servingNames(t, config, protocol)
				if proxied {
					network.throughProxy()
				}
				client := network.client(t)
				var dialsAtFirst int32
				for round := range 3 {
					for name, settings := range identities {
						r := requestAs(t, settings)
						r.endpoint.OAuth2 = &credentials.OAuth2{TokenURL: "https://127.0.0.1/token", ClientID: "same", ClientSecret: "for all"}
						result := send(t, client, r)
						require.Equal(t, profile.Delivered, result.Verdict, result.Attempt.GetError())
						require.Equal(t, name, result.Attempt.GetResponse().GetBody())
					}
					if round == 0 {
						dialsAtFirst = network.dials.Load()
					}
				}
				assert.Equal(t, dialsAtFirst, network.dials.Load(), "a destination that is opened again finds its connection")
				requireRetried(t, send(t, client, requestAs(t, nil)), hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED, "as the endpoint's CA")
			})
		}
	}
}

func TestTheCertificateIsSentWhateverIssuersTheServerLists(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	settings := tlstest.Settings(t, authority.NewIntermediate(t, "unlisted").Issue(t, "ann"))
	settings.CA = tlstest.Text(t, authority.File)
	config := authority.ServerConfig(t)
	config.ClientAuth = tls.RequireAnyClientCert
	assert.Equal(t, "ann", servingNames(t, config, "h2").send(t, requestAs(t, settings)).Attempt.GetResponse().GetBody())
}

func TestARejectedCertificateIsExplained(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	ca := tlstest.Text(t, authority.File)
	foreign := tlstest.Settings(t, tlstest.NewAuthority(t).Issue(t, "ann"))
	foreign.CA = ca
	forServers := func(c *x509.Certificate) { c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth} }
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		for _, protocol := range []string{"h2", "http/1.1"} {
			t.Run(tls.VersionName(version)+" "+protocol, func(t *testing.T) {
				config := authority.ServerConfig(t)
				config.MaxVersion = version
				network := servingNames(t, config, protocol)
				for want, settings := range map[string]*credentials.TLS{
					"have the server trust its issuer":     foreign,
					"it expired on 2020-01-01":             tlstest.Settings(t, authority.Issue(t, "ann", tlstest.Expired)),
					"it is not issued for client authenti": tlstest.Settings(t, authority.Issue(t, "ann", forServers)),
				} {
					requireRetried(t, network.send(t, requestAs(t, settings)), hookferryv1.AttemptError_ATTEMPT_ERROR_CLIENT_CERTIFICATE,
						"127.0.0.1 rejected the endpoint's client certificate: "+want)
				}
				requireRetried(t, network.send(t, requestAs(t, &credentials.TLS{CA: ca})), hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, "wants a client certificate")
			})
		}
	}
}

func TestACertificateThatNginxRejectsIsRetriedLikeAFailedHandshake(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<title>400 The SSL certificate error</title>", http.StatusBadRequest)
	}))
	server.TLS = authority.ServerConfig(t)
	server.TLS.ClientAuth = tls.RequestClientCert
	server.StartTLS()
	network, settings := reaching(t, server), tlstest.Settings(t, authority.Issue(t, "ann"))
	assert.Equal(t, profile.Retry, network.send(t, requestAs(t, settings)).Verdict)
	assert.Equal(t, profile.Fail, network.send(t, requestAs(t, &credentials.TLS{CA: settings.CA})).Verdict, "without one, the profile decides")
}

func TestOnlyASeparateTokenServerMayHaveAUsualAuthority(t *testing.T) {
	public, private := tlstest.NewAuthority(t), tlstest.NewAuthority(t)
	config := public.ServerConfig(t)
	config.ClientAuth = tls.NoClientCert
	network := servingNames(t, config, "h2")
	network.config.RootCAs = config.RootCAs
	r := requestAs(t, &credentials.TLS{CA: tlstest.Text(t, private.File)})

	r.endpoint.OAuth2 = &credentials.OAuth2{TokenURL: "https://127.0.0.1/token", ClientID: "shop", ClientSecret: clientSecret}
	requireRetried(t, network.send(t, r), tokenServer, "not signed by the endpoint's CA")
	r.endpoint.OAuth2.TokenURL = "https://127.0.0.1:8443/token"
	requireRetried(t, network.send(t, r), hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED, "not signed by the endpoint's CA")

	network.config.RootCAs, r.endpoint.TLS.CA = x509.NewCertPool(), tlstest.Text(t, public.File)
	assert.Equal(t, profile.Delivered, network.send(t, r).Verdict, "the endpoint's CA counts for the token server too")
	assert.True(t, network.config.RootCAs.Equal(x509.NewCertPool()), "and for nobody else")
}
