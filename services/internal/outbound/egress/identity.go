package egress

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// poolCopyBytes is the memory of a copy of the default root certificates, which shares their certificates.
const poolCopyBytes = 32 << 10

// Identity is an endpoint's own side of TLS: its client certificate, and the authorities that it trusts. Requests share a
// connection only if their identities are equal. No TLS session is ever resumed, so none is shared either.
type Identity struct {
	// digest is the same for equal settings, so that an endpoint that is opened again finds its connections.
	digest      string
	certificate *tls.Certificate
	// authorities, if set, replace the guard's, unless alsoDefault is set.
	authorities *x509.CertPool
	alsoDefault bool
	settings    credentials.TLS
}

// NewIdentity returns nil for an endpoint without settings.
func NewIdentity(settings *credentials.TLS) (*Identity, error) {
	if settings == nil {
		return nil, nil
	}
	config, err := settings.Config()
	if err != nil {
		return nil, fmt.Errorf("read the endpoint's tls: %w", err)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", settings.ClientCertificate, settings.ClientKey, settings.CA))
	id := &Identity{digest: string(digest[:]), authorities: config.RootCAs, settings: *settings}
	if len(config.Certificates) > 0 {
		id.certificate = &config.Certificates[0]
	}
	return id, nil
}

// WithDefaultRoots returns an identity that trusts the guard's authorities as well as its own.
func (id *Identity) WithDefaultRoots() *Identity {
	if !id.HasAuthorities() {
		return id
	}
	wider := *id
	wider.digest, wider.alsoDefault = id.digest+"+", true
	return &wider
}

// HasAuthorities reports whether the endpoint has a CA of its own. id may be nil.
func (id *Identity) HasAuthorities() bool { return id != nil && id.authorities != nil }

// Certificate returns the client certificate, or nil. id may be nil.
func (id *Identity) Certificate() *x509.Certificate {
	if id == nil || id.certificate == nil {
		return nil
	}
	return id.certificate.Leaf
}

func (id *Identity) key() string {
	if id == nil {
		return ""
	}
	return id.digest
}

// bytes is the memory that a connection keeps alive after its endpoint has been forgotten.
func (id *Identity) bytes() int {
	if id == nil {
		return 0
	}
	bytes := certificateFactor * (len(id.settings.ClientCertificate) + len(id.settings.ClientKey) + len(id.settings.CA))
	if id.alsoDefault {
		bytes += poolCopyBytes
	}
	return bytes
}

// roots is given the guard's authorities, where nil means the system's.
func (id *Identity) roots(defaults *x509.CertPool) *x509.CertPool {
	switch {
	case !id.HasAuthorities():
		return defaults
	case !id.alsoDefault:
		return id.authorities
	case defaults != nil:
		defaults = defaults.Clone()
	default:
		var err error
		if defaults, err = x509.SystemCertPool(); err != nil {
			return id.authorities
		}
	}
	defaults.AppendCertsFromPEM([]byte(id.settings.CA))
	return defaults
}

// clientCertificate ignores the server's list of acceptable authorities, which often has only roots, or is out of date.
func (id *Identity) clientCertificate(asked *tls.CertificateRequestInfo) (*tls.Certificate, error) {
	if r := requestOf(asked.Context()); r != nil {
		r.certificateAsked.Store(true)
	}
	if id.Certificate() == nil {
		return new(tls.Certificate), nil
	}
	return id.certificate, nil
}
