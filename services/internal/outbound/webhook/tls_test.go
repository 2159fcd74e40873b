package webhook_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const secureURL = "https://shop.test/in"

func sayProtocol(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }

// servingTLS serves HTTP/2 under a trusted certificate for shop.test.
func servingTLS(t *testing.T, validFor time.Duration, config *tls.Config, handler http.HandlerFunc) *network {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{"shop.test"}, NotBefore: time.Unix(0, 0), NotAfter: time.Now().Add(validFor)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	certificate, err := x509.ParseCertificate(der)
	require.NoError(t, err)

	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	config.Certificates = []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
	server.TLS, server.EnableHTTP2 = config, true
	server.StartTLS()

	network := reaching(t, server)
	network.config.RootCAs = x509.NewCertPool()
	network.config.RootCAs.AddCert(certificate)
	return network
}

func TestDeliveryOverTLS(t *testing.T) {
	for offered, want := range map[string]string{"h2": "HTTP/2.0", "http/1.1": "HTTP/1.1"} {
		result := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{offered}}, sayProtocol).send(t, request(t, "localoy", secureURL))
		require.Equal(t, profile.Delivered, result.Verdict, result.Attempt.GetError())
		require.Equal(t, want, result.Attempt.GetResponse().GetBody())
	}
}

func TestTLSFailuresAreToldApart(t *testing.T) {
	r := request(t, "localoy", secureURL)

	result := servingTLS(t, -time.Hour, &tls.Config{}, sayProtocol).send(t, r)
	requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED, "has expired")

	network := servingTLS(t, time.Hour, &tls.Config{}, sayProtocol)
	result = network.send(t, request(t, "localoy", "https://other.test"))
	requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME, "is not for other.test")

	network.config.RootCAs = x509.NewCertPool()
	requireRetried(t, network.send(t, r), hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED, "is not trusted")

	result = servingTLS(t, time.Hour, &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}, sayProtocol).send(t, r)
	requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, "No TLS connection to shop.test")

	requireRetried(t, serving(t, sayProtocol).send(t, r), hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, "does not speak TLS")
}
