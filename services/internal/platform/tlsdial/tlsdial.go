// Package tlsdial opens TLS connections to backends, with certificates from files that may be renewed.
package tlsdial

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// dialTimeout bounds connecting and the handshake together.
const dialTimeout = 10 * time.Second

// Files are paths of PEM files. Each may be empty.
type Files struct {
	// CA holds the authorities to trust in place of the system's.
	CA string
	// Cert and Key are the client's own certificate.
	Cert, Key string
}

// Dialer reads the files for each connection, so that a renewal needs no restart.
type Dialer struct {
	files Files
	// last is the latest valid configuration. It stays in use while a renewal has replaced only the certificate or only the
	// key.
	last atomic.Pointer[tls.Config]
}

// New fails if the files cannot be used. Its errors name the flags, which begin with --<backEnd>. base may be nil. Unless it
// sets a server name, certificates are verified against the dialled host.
func New(backEnd string, files Files, base *tls.Config) (*Dialer, error) {
	if (files.Cert == "") != (files.Key == "") {
		return nil, fmt.Errorf("give both --%s-cert-file and --%[1]s-key-file, or neither", backEnd)
	}
	config := new(tls.Config)
	if base != nil {
		config = base.Clone()
	}
	if err := files.readCA(config); err != nil {
		return nil, fmt.Errorf("--%s-ca-file: %w", backEnd, err)
	}
	if err := files.readPair(config); err != nil {
		return nil, fmt.Errorf("--%s-cert-file and --%[1]s-key-file: %w", backEnd, err)
	}
	d := &Dialer{files: files}
	d.last.Store(config)
	return d, nil
}

// DialContext returns once the handshake is done.
func (d *Dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if fresh := d.last.Load().Clone(); errors.Join(d.files.readCA(fresh), d.files.readPair(fresh)) == nil {
		d.last.Store(fresh)
	}
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTimeout}, Config: d.last.Load()}
	return dialer.DialContext(ctx, network, address)
}

// Read returns the configuration that the files hold now, for a client that makes its own connections.
func (f Files) Read() (*tls.Config, error) {
	config := new(tls.Config)
	return config, errors.Join(f.readCA(config), f.readPair(config))
}

func (f Files) readCA(config *tls.Config) error {
	if f.CA == "" {
		return nil
	}
	bundle, err := os.ReadFile(f.CA)
	if err != nil {
		return err
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(bytes.TrimPrefix(bundle, []byte("\ufeff"))) {
		return fmt.Errorf("%s has no PEM certificate", f.CA)
	}
	return nil
}

func (f Files) readPair(config *tls.Config) error {
	if f.Cert == "" {
		return nil
	}
	pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
	if err != nil {
		return fmt.Errorf("%w; both must be PEM, and the key not encrypted", err)
	}
	// With config.Certificates, Go would silently omit a certificate whose authority the server does not list.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	return nil
}
