package credentials

// Kafka is a partner's topic, and the partner's login for it.
type Kafka struct {
	Brokers []string `json:"brokers"`
	Topic   string   `json:"topic"`
	// Plaintext switches TLS off.
	Plaintext     bool   `json:"plaintext,omitempty"`
	SASLMechanism string `json:"sasl_mechanism,omitempty"`
	Username      string `json:"username,omitempty"`
	Password      string `json:"password,omitempty"`
}
