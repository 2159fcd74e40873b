package credentials

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// Every sender holds every endpoint in memory.
	maxChainBytes, maxCABytes = 16 << 10, 32 << 10
	// clockSkew lets a certificate be saved as soon as it is issued.
	clockSkew = 10 * time.Minute
)

// TLS is an endpoint's client certificate, and the authorities that it trusts in place of the public ones. All are PEM.
type TLS struct {
	ClientCertificate string `json:"client_certificate,omitempty"`
	ClientKey         string `json:"client_key,omitempty"`
	CA                string `json:"ca,omitempty"`
}

// Certificate is what a view shows of one.
type Certificate struct {
	Subject, Issuer string
	ExpiresAt       time.Time
}

// Clean checks new settings, and returns them as they are to be stored: plain PEM, with the chain in order and the key in
// its own field. An error starts with the name of the field.
func (t TLS) Clean() (TLS, error) {
	parsed, err := t.parse()
	if err != nil {
		return TLS{}, err
	}
	clean := TLS{ClientCertificate: encodeCertificates(parsed.chain), ClientKey: encodeKey(parsed.key), CA: encodeCertificates(parsed.ca)}
	switch {
	case clean == TLS{}:
		return TLS{}, errors.New("client_certificate: give it with client_key, or give ca, or leave tls out")
	case len(clean.ClientCertificate) > maxChainBytes:
		return TLS{}, fmt.Errorf("client_certificate: the chain has %d bytes, and the limit is %d", len(clean.ClientCertificate), maxChainBytes)
	case len(clean.CA) > maxCABytes:
		return TLS{}, fmt.Errorf("ca: has %d bytes, and the limit is %d: give only the authorities that this endpoint needs", len(clean.CA), maxCABytes)
	}
	if err := parsed.checkDates(time.Now()); err != nil {
		return TLS{}, err
	}
	return clean, nil
}

func (p parsedTLS) checkDates(now time.Time) error {
	if len(p.chain) > 0 {
		switch leaf := p.chain[0]; {
		case now.After(leaf.NotAfter):
			return fmt.Errorf("client_certificate: expired on %s: give its renewal", leaf.NotAfter.UTC().Format(time.DateOnly))
		case now.Add(clockSkew).Before(leaf.NotBefore):
			return fmt.Errorf("client_certificate: is not valid until %s UTC: save it then", leaf.NotBefore.UTC().Format(time.DateTime))
		}
	}
	// A bundle often keeps a former authority.
	if len(p.ca) > 0 && !slices.ContainsFunc(p.ca, func(c *x509.Certificate) bool { return now.Before(c.NotAfter) }) {
		return fmt.Errorf("ca: expired on %s: give the current one", p.ca[0].NotAfter.UTC().Format(time.DateOnly))
	}
	return nil
}

// Restore puts the stored key in place of the mask. stored may be nil.
func (t TLS) Restore(stored *TLS) (TLS, error) {
	switch {
	case t.ClientKey != Mask:
	case strings.Contains(t.ClientCertificate, "PRIVATE KEY-----"):
		// A renewal that comes with its key replaces the stored one.
		t.ClientKey = ""
	case stored == nil || stored.ClientKey == "":
		return TLS{}, fmt.Errorf("client_key: none is stored for %s to stand for: give the key", Mask)
	default:
		t.ClientKey = stored.ClientKey
	}
	return t, nil
}

// Describe returns the client certificate, if there is one, and the authorities. It does not read the key.
func (t TLS) Describe() (client *Certificate, ca []Certificate) {
	describe := func(text string) (described []Certificate) {
		parsed, _ := parsePEM(text) // Clean has checked it.
		for _, c := range parsed.certificates {
			described = append(described, Certificate{Subject: c.Subject.String(), Issuer: c.Issuer.String(), ExpiresAt: c.NotAfter})
		}
		return described
	}
	if chain := describe(t.ClientCertificate); len(chain) > 0 {
		client = &chain[0]
	}
	return client, describe(t.CA)
}

// Config returns the settings for dialling. RootCAs is nil without a CA. A certificate that has expired is still sent,
// because the server decides.
func (t TLS) Config() (*tls.Config, error) {
	parsed, err := t.parse()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(parsed.ca) > 0 {
		config.RootCAs = x509.NewCertPool()
		for _, authority := range parsed.ca {
			config.RootCAs.AddCert(authority)
		}
	}
	if len(parsed.chain) > 0 {
		client := tls.Certificate{PrivateKey: parsed.key, Leaf: parsed.chain[0]}
		for _, certificate := range parsed.chain {
			client.Certificate = append(client.Certificate, certificate.Raw)
		}
		config.Certificates = []tls.Certificate{client}
		// crypto/tls would hold it back unless the server lists its issuer, and many servers list only their roots.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &client, nil }
	}
	return config, nil
}

func (t *TLS) masked() *TLS {
	if t == nil {
		return nil
	}
	masked := *t
	if t.ClientKey != "" {
		masked.ClientKey = Mask
	}
	// Clean leaves no key there, but a view must not depend on that.
	if strings.Contains(t.ClientCertificate, "PRIVATE KEY") {
		masked.ClientCertificate = Mask
	}
	return &masked
}
