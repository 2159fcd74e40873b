package credentials

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
)

type parsedTLS struct {
	// chain starts with the certificate of key.
	chain []*x509.Certificate
	key   crypto.Signer
	ca    []*x509.Certificate
}

func (t TLS) parse() (parsedTLS, error) {
	certificate, err := parsePEM(t.ClientCertificate)
	if err != nil {
		return parsedTLS{}, fmt.Errorf("client_certificate: %w", err)
	}
	key, err := parsePEM(t.ClientKey)
	if err != nil {
		return parsedTLS{}, fmt.Errorf("client_key: %w", err)
	}
	ca, err := parsePEM(t.CA)
	if err != nil {
		return parsedTLS{}, fmt.Errorf("ca: %w", err)
	}
	if len(ca.keys) > 0 {
		return parsedTLS{}, errors.New("ca: has a private key in it: give only the certificate of the authority that signed the server's")
	}
	parsed, err := pairUp(certificate, key)
	parsed.ca = ca.certificates
	return parsed, err
}

// pairUp finds the key and its chain. Either field may have both.
func pairUp(certificateField, keyField pemText) (parsedTLS, error) {
	certificates := certificateField.certificates
	if len(certificates) == 0 {
		certificates = keyField.certificates
	}
	keys := slices.Concat(keyField.keys, certificateField.keys)
	switch {
	case len(certificates) == 0 && len(keys) == 0:
		return parsedTLS{}, nil
	case len(certificateField.certificates) == 0 && len(certificateField.keys) > 0 && len(keyField.certificates) > 0:
		return parsedTLS{}, errors.New("client_certificate: has the private key, and client_key has the certificate: swap them")
	case len(certificates) == 0:
		return parsedTLS{}, errors.New("client_certificate: give the certificate that was issued for the private key")
	case len(keys) == 0 && len(keyField.certificates) > 0:
		return parsedTLS{}, errors.New("client_key: has a certificate, but no private key")
	case len(keys) == 0:
		return parsedTLS{}, errors.New("client_key: give the certificate's private key; a certificate that is only to be trusted belongs in ca")
	}
	for _, key := range keys {
		if chain := chainOf(key, certificates); chain != nil {
			return parsedTLS{chain: chain, key: key}, nil
		}
	}
	return parsedTLS{}, errors.New("client_key: does not match the certificate: give the key with which the certificate was requested")
}

// chainOf returns the key's certificate, then its issuers in order, and then the rest. It is nil if the key has none.
func chainOf(key crypto.Signer, certificates []*x509.Certificate) []*x509.Certificate {
	public := key.Public().(interface{ Equal(crypto.PublicKey) bool })
	var leaf *x509.Certificate
	var rest []*x509.Certificate
	for _, c := range certificates {
		if !public.Equal(c.PublicKey) {
			rest = append(rest, c)
		} else if leaf == nil || c.NotAfter.After(leaf.NotAfter) {
			// A renewal may keep the key, and be appended to the same file.
			leaf = c
		}
	}
	if leaf == nil {
		return nil
	}
	chain := []*x509.Certificate{leaf}
	for {
		issuer := slices.IndexFunc(rest, func(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, chain[len(chain)-1].RawIssuer) })
		if issuer < 0 {
			return append(chain, rest...)
		}
		chain = append(chain, rest[issuer])
		rest = slices.Delete(rest, issuer, issuer+1)
	}
}
