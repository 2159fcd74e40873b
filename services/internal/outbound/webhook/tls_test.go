package webhook_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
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
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	network := reaching(t, server)
	network.config.RootCAs = certify(t, validFor, config)
	server.TLS, server.EnableHTTP2 = config, true
	server.StartTLS()
	return network
}

// certify gives config a certificate for shop.test, and returns the pool that trusts it.
func certify(t *testing.T, validFor time.Duration, config *tls.Config) *x509.CertPool {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{"shop.test"}, NotBefore: time.Unix(0, 0), NotAfter: time.Now().Add(validFor)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	certificate, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	config.Certificates = []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	return roots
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
	requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, "shop.test wants a client certificate")

	requireRetried(t, serving(t, sayProtocol).send(t, r), hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, "does not speak TLS")
}

func TestEveryTLSErrorSaysWhatToChange(t *testing.T) {
	for name, test := range map[string]struct {
		server *tls.Config
		want   string
	}{
		"RSA key exchange": {&tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}, "has ECDHE and AES-GCM"},
		"CBC":              {&tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256}}, "has ECDHE and AES-GCM"},
		"TLS 1.1":          {&tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}, "has only TLS 1.1 or older"},
		"mutual TLS 1.2":   {&tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}, "client certificate"},
		"mutual TLS 1.3":   {&tls.Config{ClientAuth: tls.RequireAnyClientCert, NextProtos: []string{"http/1.1"}}, "stop requiring a client certificate"},
		"other ALPN":       {&tls.Config{NextProtos: []string{"imap"}}, "offer http/1.1 or h2"},
		"hanging up": {&tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			return nil, hello.Conn.Close()
		}}, "has ECDHE and AES-GCM"},
	} {
		t.Run(name, func(t *testing.T) {
			result := servingTLS(t, time.Hour, test.server, sayProtocol).send(t, request(t, "localoy", secureURL))
			requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_TLS, test.want)
		})
	}
}

func TestServerThatCannotReadALargeHello(t *testing.T) {
	for name, react := range map[string]func(net.Conn){"hangs up": func(net.Conn) {}, "stalls": hang} {
		synctest.Test(t, func(t *testing.T) {
			network := inMemoryTLS(t, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
				if slices.Contains(hello.SupportedCurves, tls.X25519MLKEM768) {
					react(hello.Conn)
					return nil, hello.Conn.Close()
				}
				return nil, nil
			}}, func(conn *tls.Conn) { exchange(conn, status(200, "Connection: close\r\n")) })
			client := network.client(t)
			for range 2 {
				require.Equal(t, profile.Delivered, send(t, client, request(t, "localoy", secureURL)).Verdict, name)
			}
			require.EqualValues(t, 3, network.dials.Load(), "the second request starts with a small hello")
		})
	}
}

func TestBadCertificateBehindAStalledHelloIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := inMemoryTLS(t, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if slices.Contains(hello.SupportedCurves, tls.X25519MLKEM768) {
				hang(hello.Conn)
			}
			return nil, nil
		}}, func(*tls.Conn) {})
		// The client's alert must not wait for a server that is still writing.
		network.wrapConns(buffered)
		result := network.send(t, request(t, "localoy", "https://other.test"))
		requireRetried(t, result, hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME, "is not for other.test")
	})
}

func buffered(conn net.Conn) net.Conn {
	ours, near := net.Pipe()
	go new(link).carry(conn, near)
	go new(link).carry(near, conn)
	return ours
}

// inMemoryTLS runs script on each connection, after the handshake. It suits virtual time.
func inMemoryTLS(t *testing.T, config *tls.Config, script func(*tls.Conn)) *network {
	t.Helper()
	network := scripted(func(plain net.Conn) {
		if conn := tls.Server(plain, config); conn.Handshake() == nil {
			script(conn)
		}
	})
	network.config.RootCAs = certify(t, time.Hour, config)
	return network
}
