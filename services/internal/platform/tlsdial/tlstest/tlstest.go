// Package tlstest gives tests a certificate authority of their own.
package tlstest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// Authority signs certificates.
type Authority struct {
	// File holds its own certificate.
	File        string
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// NewAuthority creates a self-signed authority.
func NewAuthority(tb testing.TB) *Authority {
	tb.Helper()
	a := unsignedAuthority(tb, "authority")
	a.File = a.Sign(tb, a.certificate, a.key)
	return a
}

func unsignedAuthority(tb testing.TB, name string) *Authority {
	a := &Authority{certificate: template(name), key: newKey(tb)}
	a.certificate.IsCA, a.certificate.KeyUsage = true, x509.KeyUsageCertSign
	return a
}

// Issue makes a certificate for a client of that name, or for a server at 127.0.0.1. edits change it before it is signed.
func (a *Authority) Issue(tb testing.TB, name string, edits ...func(*x509.Certificate)) tlsdial.Files {
	tb.Helper()
	certificate, key := template(name), newKey(tb)
	certificate.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1)}
	for _, edit := range edits {
		edit(certificate)
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(tb, err)
	return tlsdial.Files{CA: a.File, Cert: a.Sign(tb, certificate, key), Key: write(tb, "PRIVATE KEY", private)}
}

// NewIntermediate creates an authority that a has signed.
func (a *Authority) NewIntermediate(tb testing.TB, name string) *Authority {
	tb.Helper()
	below := unsignedAuthority(tb, name)
	below.File = a.Sign(tb, below.certificate, below.key)
	return below
}

// Sign returns the file of a certificate for key.
func (a *Authority) Sign(tb testing.TB, certificate *x509.Certificate, key crypto.Signer) string {
	tb.Helper()
	signed, err := x509.CreateCertificate(rand.Reader, certificate, a.certificate, key.Public(), a.key)
	require.NoError(tb, err)
	return write(tb, "CERTIFICATE", signed)
}

// Expired is an edit for Issue.
func Expired(c *x509.Certificate) {
	c.NotBefore, c.NotAfter = time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
}

// Text returns the contents of files, one after another.
func Text(tb testing.TB, paths ...string) string {
	tb.Helper()
	var text []byte
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(tb, err)
		text = append(text, content...)
	}
	return string(text)
}

// Settings returns files as an endpoint has them.
func Settings(tb testing.TB, files tlsdial.Files) *credentials.TLS {
	tb.Helper()
	return &credentials.TLS{ClientCertificate: Text(tb, files.Cert), ClientKey: Text(tb, files.Key), CA: Text(tb, files.CA)}
}

// ServerConfig is for a server at 127.0.0.1, whose clients must have a certificate from the same authority.
func (a *Authority) ServerConfig(tb testing.TB) *tls.Config {
	tb.Helper()
	config, err := Settings(tb, a.Issue(tb, "server")).Config()
	require.NoError(tb, err)
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, config.RootCAs
	return config
}

func template(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
}

func newKey(tb testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(tb, err)
	return key
}

func write(tb testing.TB, kind string, content []byte) string {
	path := filepath.Join(tb.TempDir(), "file.pem")
	require.NoError(tb, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
	return path
}
