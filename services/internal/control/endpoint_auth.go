package control

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// OAuth2Settings changes how an endpoint gets its token. A nil field keeps its value, and so does a masked one.
type OAuth2Settings struct {
	TokenURL, ClientID, ClientSecret *string
	Scopes                           *[]string
	Audience                         *string
}

// TLSSettings changes an endpoint's certificates. A nil field keeps its value, and so does a masked key.
type TLSSettings struct {
	ClientCertificate, ClientKey, CA *string
}

func (es *Endpoints) setOAuth2(creds *credentials.Credentials, s OAuth2Settings, found lookups) error {
	if s == (OAuth2Settings{}) {
		creds.OAuth2 = nil
		return nil
	}
	stored, o := creds.OAuth2, orZero(creds.Masked().OAuth2)
	take(&o.TokenURL, s.TokenURL)
	take(&o.ClientID, s.ClientID)
	take(&o.ClientSecret, s.ClientSecret)
	take(&o.Scopes, s.Scopes)
	take(&o.Audience, s.Audience)
	if strings.TrimSpace(o.TokenURL) == "" {
		return invalidf("oauth2.token_url", "is required")
	}
	o, err := o.Restore(stored)
	if err == nil {
		o, err = o.Clean()
	}
	if err != nil {
		return invalidIn("oauth2", err)
	}
	creds.OAuth2 = &o
	if stored != nil && o.TokenURL == stored.TokenURL {
		o.AllowedNetworksOnly = stored.AllowedNetworksOnly
		return nil
	}
	o.AllowedNetworksOnly = es.needsAllowedNetworks(o.TokenURL)
	return invalid("oauth2.token_url", es.checkAddress(o.TokenURL, found))
}

func setTLS(creds *credentials.Credentials, s TLSSettings) error {
	if s == (TLSSettings{}) {
		creds.TLS = nil
		return nil
	}
	t := orZero(creds.Masked().TLS)
	take(&t.ClientCertificate, s.ClientCertificate)
	take(&t.ClientKey, s.ClientKey)
	take(&t.CA, s.CA)
	if t.ClientCertificate == "" && t.ClientKey == credentials.Mask {
		t.ClientKey = "" // The key goes with its certificate.
	}
	t, err := t.Restore(creds.TLS)
	switch {
	case err != nil:
		return invalidIn("tls", err)
	case t == credentials.TLS{}:
		creds.TLS = nil
		return nil
	case t == orZero(creds.TLS):
		return nil // A certificate that has expired must not block another change.
	}
	if t, err = t.Clean(); err != nil {
		return invalidIn("tls", err)
	}
	creds.TLS = &t
	return nil
}

// bringsKey reports whether s has a private key, in its own field or with the certificate.
func (s TLSSettings) bringsKey() bool {
	return slices.ContainsFunc([]*string{s.ClientKey, s.ClientCertificate}, func(pem *string) bool {
		return strings.Contains(orZero(pem), "PRIVATE KEY-----")
	})
}

// invalidIn is invalid for an error that starts with the name of one of the setting's fields.
func invalidIn(setting string, err error) error {
	if err == nil {
		return nil
	}
	field, cause, _ := strings.Cut(err.Error(), ": ")
	return &FieldError{Field: setting + "." + field, Cause: cause}
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }
