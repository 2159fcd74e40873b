package api

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// OAuth2 is how an endpoint gets its token.
type OAuth2 struct {
	TokenURL     string   `json:"token_url" doc:"Unless the key is admin, only the origin."`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret" doc:"Masked."`
	Scopes       []string `json:"scopes,omitempty" nullable:"false"`
	Audience     string   `json:"audience,omitempty"`
}

// OAuth2Options changes an OAuth2. A field that is absent or null is left as it is.
type OAuth2Options struct {
	TokenURL     *string   `json:"token_url,omitempty" example:"https://auth.example.com/oauth/token"`
	ClientID     *string   `json:"client_id,omitempty"`
	ClientSecret *string   `json:"client_secret,omitempty" doc:"The mask keeps what is stored. With a url or token_url at another origin, it must be given again."`
	Scopes       *[]string `json:"scopes,omitempty"`
	Audience     *string   `json:"audience,omitempty"`
}

// TLS is an endpoint's client certificate, and the authorities that it trusts.
type TLS struct {
	ClientCertificate string `json:"client_certificate,omitempty"`
	ClientKey         string `json:"client_key,omitempty" doc:"Masked."`
	CA                string `json:"ca,omitempty"`
	CertificateState
}

// CertificateState is what is read from the certificates. A request may include it, and it is ignored.
type CertificateState struct {
	Subject     string     `json:"subject,omitempty" readOnly:"true" doc:"Of the client certificate."`
	Issuer      string     `json:"issuer,omitempty" readOnly:"true" doc:"Of the client certificate."`
	ExpiresAt   *time.Time `json:"expires_at,omitempty" readOnly:"true" doc:"Of the client certificate."`
	CAExpiresAt *time.Time `json:"ca_expires_at,omitempty" readOnly:"true" doc:"When the last of the authorities in ca expires."`
}

// TLSOptions changes a TLS. A field that is absent or null is left as it is, and an empty one is removed.
type TLSOptions struct {
	ClientCertificate *string `json:"client_certificate,omitempty" doc:"PEM, with its chain. It may include the key."`
	ClientKey         *string `json:"client_key,omitempty" doc:"PEM, without a passphrase. The mask keeps what is stored. With a url at another origin or a new broker, it must be given again."`
	CA                *string `json:"ca,omitempty" doc:"PEM. The authorities to trust in place of the public ones."`
	CertificateState
}

func (o *TLSOptions) settings() *control.TLSSettings {
	if o == nil {
		return nil
	}
	return &control.TLSSettings{ClientCertificate: o.ClientCertificate, ClientKey: o.ClientKey, CA: o.CA}
}

func oauth2Of(o *credentials.OAuth2) *OAuth2 {
	if o == nil {
		return nil
	}
	return &OAuth2{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes, Audience: o.Audience}
}

func tlsOf(e *control.Endpoint) *TLS {
	if e.TLS == nil {
		return nil
	}
	t := &TLS{ClientCertificate: e.TLS.ClientCertificate, ClientKey: e.TLS.ClientKey, CA: e.TLS.CA}
	if c := e.Certificate; c != nil {
		t.Subject, t.Issuer, t.ExpiresAt = c.Subject, c.Issuer, &c.ExpiresAt
	}
	t.CAExpiresAt = orNull(e.CAExpiry())
	return t
}
