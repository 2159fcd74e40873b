package credentials

// TLS is an endpoint's client certificate, and the authorities that it trusts in place of the public ones. All are PEM.
type TLS struct {
	ClientCertificate string `json:"client_certificate,omitempty"`
	ClientKey         string `json:"client_key,omitempty"`
	CA                string `json:"ca,omitempty"`
}
