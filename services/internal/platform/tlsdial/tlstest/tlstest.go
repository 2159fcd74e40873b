// Package tlstest gives tests a certificate authority of their own.
package tlstest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
	a := &Authority{certificate: template("authority"), key: newKey(tb)}
	a.certificate.IsCA, a.certificate.KeyUsage = true, x509.KeyUsageCertSign
	signed, err := x509.CreateCertificate(rand.Reader, a.certificate, a.certificate, a.key.Public(), a.key)
	require.NoError(tb, err)
	a.File = write(tb, "CERTIFICATE", signed)
	return a
}

// Issue makes a certificate for a client of that name, or for a server at 127.0.0.1.
func (a *Authority) Issue(tb testing.TB, name string) tlsdial.Files {
	tb.Helper()
	certificate, key := template(name), newKey(tb)
	certificate.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1)}
	signed, err := x509.CreateCertificate(rand.Reader, certificate, a.certificate, key.Public(), a.key)
	require.NoError(tb, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(tb, err)
	return tlsdial.Files{CA: a.File, Cert: write(tb, "CERTIFICATE", signed), Key: write(tb, "PRIVATE KEY", private)}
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
