// Package credentials validates, masks and rotates the confidential parts of an endpoint:
// its URL, headers and signing secrets. Its errors never quote a credential.
package credentials

// Credentials is the confidential part of an endpoint. It is stored encrypted, as this JSON.
type Credentials struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Secret  string            `json:"secret"`
	OAuth2  *OAuth2           `json:"oauth2,omitempty"`
	TLS     *TLS              `json:"tls,omitempty"`
	// An endpoint of another kind than HTTP has one of these three, and no URL.
	PullToken string `json:"pull_token,omitempty"`
	SQS       *SQS   `json:"sqs,omitempty"`
	Kafka     *Kafka `json:"kafka,omitempty"`
	// AllowedNetworksOnly marks an http:// URL that was accepted because its host was in the operator's networks.
	AllowedNetworksOnly bool `json:"allowed_networks_only,omitempty"`
	// Former holds the rotated secrets, newest first. An older one never expires after a newer one.
	Former []FormerSecret `json:"former,omitempty"`
	// URLKey keys the fingerprints by which attempts name their URL. FormerURLs are the replaced URLs, newest first,
	// with their logins masked. KeepURLsOf sets both.
	URLKey     []byte   `json:"url_key,omitempty"`
	FormerURLs []string `json:"former_urls,omitempty"`
	// Imported has a digest of each setting as it was last imported. It is encrypted because some settings are credentials.
	Imported map[string]string `json:"imported,omitempty"`
}

// Sealed is Credentials encrypted with AES-256-GCM.
type Sealed struct {
	// KeyID identifies the key that decrypts Box, without revealing it.
	KeyID string
	Box   []byte
}
