package client

import "time"

// OAuth2 is how an endpoint gets its token. ClientSecret is masked.
type OAuth2 struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes"`
	Audience     string   `json:"audience"`
}

// OAuth2Settings changes an OAuth2. A nil field is left unchanged. With no field at all, OAuth2 is removed.
type OAuth2Settings struct {
	TokenURL *string `json:"token_url,omitzero"`
	ClientID *string `json:"client_id,omitzero"`
	// ClientSecret must be given again when the URL or the TokenURL moves to another origin.
	ClientSecret *string  `json:"client_secret,omitzero"`
	Scopes       []string `json:"scopes,omitzero"`
	Audience     *string  `json:"audience,omitzero"`
}

// TLS is an endpoint's client certificate, and the authorities that it trusts. ClientKey is masked.
type TLS struct {
	ClientCertificate string `json:"client_certificate"`
	ClientKey         string `json:"client_key"`
	CA                string `json:"ca"`
	// Subject, Issuer and ExpiresAt are those of the client certificate.
	Subject   string    `json:"subject"`
	Issuer    string    `json:"issuer"`
	ExpiresAt time.Time `json:"expires_at"`
	// CAExpiresAt is when the last of the authorities expires.
	CAExpiresAt time.Time `json:"ca_expires_at"`
}

// TLSSettings changes a TLS. Each field is PEM, and a nil one is left unchanged. With no field at all, all are removed.
type TLSSettings struct {
	// ClientCertificate may include its chain and its key.
	ClientCertificate *string `json:"client_certificate,omitzero"`
	// ClientKey must be given again when the endpoint gets a new server.
	ClientKey *string `json:"client_key,omitzero"`
	CA        *string `json:"ca,omitzero"`
}
