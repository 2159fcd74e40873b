// Package credentials validates, masks and rotates the confidential parts of an endpoint:
// its URL, headers and signing secrets. Its errors never quote a credential.
package credentials

import "strings"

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

// Destination names, in one line, the URL, queue or topic that deliveries go to. It is empty for a pull endpoint. Mask c first.
func (c Credentials) Destination() string {
	switch {
	case c.SQS != nil:
		return c.SQS.QueueURL
	case c.Kafka != nil:
		return "kafka://" + strings.Join(c.Kafka.Brokers, ",") + "/" + c.Kafka.Topic
	}
	return c.URL
}

// DestinationHost is the host in the Destination, or the first of them. It is no secret.
func (c Credentials) DestinationHost() string {
	if c.Kafka != nil && len(c.Kafka.Brokers) > 0 {
		return Host("https://" + c.Kafka.Brokers[0])
	}
	return Host(c.Destination())
}

// Sealed is Credentials encrypted with AES-256-GCM.
type Sealed struct {
	// KeyID identifies the key that decrypts Box, without revealing it.
	KeyID string
	Box   []byte
}
