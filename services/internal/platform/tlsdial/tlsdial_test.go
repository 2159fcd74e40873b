package tlsdial_test

import (
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

func TestARenewedCertificateIsShownOnceBothOfItsFilesAreThere(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	own := authority.Issue(t, "server")
	pair, err := tls.LoadX509KeyPair(own.Cert, own.Key)
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, request.TLS.PeerCertificates[0].Subject.CommonName)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()

	files, renewed := authority.Issue(t, "first"), authority.Issue(t, "second")
	dialer, err := tlsdial.New("kafka", files, nil)
	require.NoError(t, err)
	client := http.Client{Transport: &http.Transport{DialTLSContext: dialer.DialContext, DisableKeepAlives: true}}
	shown := func() string {
		response, err := client.Get(server.URL)
		require.NoError(t, err)
		defer response.Body.Close()
		name, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(name)
	}
	assert.Equal(t, "first", shown())
	require.NoError(t, os.Rename(renewed.Cert, files.Cert))
	assert.Equal(t, "first", shown())
	require.NoError(t, os.Rename(renewed.Key, files.Key))
	assert.Equal(t, "second", shown())
}

func TestUnusableFilesNameTheirFlag(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	one, other := authority.Issue(t, "one"), authority.Issue(t, "other")
	for cause, files := range map[string]tlsdial.Files{
		"give both --redis-cert-file and --redis-key-file": {Cert: one.Cert},
		"--redis-ca-file: open":                            {CA: one.CA + ".gone"},
		"has no PEM certificate":                           {CA: one.Key},
		"does not match":                                   {Cert: one.Cert, Key: other.Key},
	} {
		_, err := tlsdial.New("redis", files, nil)
		assert.ErrorContains(t, err, cause)
	}
}
