// Package credentials checks and masks where, and with which credentials, an
// endpoint is reached. None of its errors repeats a credential.
package credentials

// Credentials is the confidential part of an endpoint. It is stored encrypted, as this JSON.
type Credentials struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Secret  string            `json:"secret"`
	// Former is newest first, and none ends after a newer one.
	Former []FormerSecret `json:"former,omitempty"`
	// Imported has a digest of each setting as an import last gave it. Some are of credentials.
	Imported map[string]string `json:"imported,omitempty"`
}

// Sealed is Credentials encrypted with AES-256-GCM.
type Sealed struct {
	// KeyID says which key opens the box, and reveals nothing of it.
	KeyID string
	Box   []byte
}
