package client

import (
	"encoding/json"
	"time"
)

// Batch says how many events share a request.
type Batch struct {
	MaxEvents int           `json:"max_events"`
	MaxWait   time.Duration `json:"max_wait"`
	MaxBytes  int           `json:"max_bytes"`
}

// BatchSettings changes a Batch. A nil field is left unchanged, or gets the default. With no field at all, batches are switched off.
type BatchSettings struct {
	MaxEvents *int           `json:"max_events,omitzero"`
	MaxWait   *time.Duration `json:"max_wait,omitzero"`
	MaxBytes  *int           `json:"max_bytes,omitzero"`
}

// batchJSON has MaxWait as the API writes it, such as "500ms".
type batchJSON struct {
	MaxEvents *int   `json:"max_events,omitzero"`
	MaxWait   string `json:"max_wait,omitzero"`
	MaxBytes  *int   `json:"max_bytes,omitzero"`
}

// MarshalJSON writes MaxWait with a unit.
func (s BatchSettings) MarshalJSON() ([]byte, error) {
	out := batchJSON{MaxEvents: s.MaxEvents, MaxBytes: s.MaxBytes}
	if s.MaxWait != nil {
		out.MaxWait = s.MaxWait.String()
	}
	return json.Marshal(out)
}

// MarshalJSON writes MaxWait with a unit.
func (b Batch) MarshalJSON() ([]byte, error) {
	return BatchSettings{MaxEvents: &b.MaxEvents, MaxWait: &b.MaxWait, MaxBytes: &b.MaxBytes}.MarshalJSON()
}

// UnmarshalJSON reads MaxWait with its unit.
func (b *Batch) UnmarshalJSON(data []byte) error {
	in := batchJSON{MaxEvents: &b.MaxEvents, MaxWait: "0s", MaxBytes: &b.MaxBytes}
	err := json.Unmarshal(data, &in)
	if err == nil {
		b.MaxWait, err = time.ParseDuration(in.MaxWait)
	}
	return err
}

// SQS is a partner's queue. SecretAccessKey is masked.
type SQS struct {
	QueueURL        string `json:"queue_url"`
	Region          string `json:"region"`
	AccessKeyID     string `json:"access_key_id"`
	SecretAccessKey string `json:"secret_access_key"`
}

// SQSSettings changes an SQS. A nil field is left unchanged.
type SQSSettings struct {
	QueueURL *string `json:"queue_url,omitzero"`
	// Region is needed only if the queue's URL does not name it.
	Region      *string `json:"region,omitzero"`
	AccessKeyID *string `json:"access_key_id,omitzero"`
	// SecretAccessKey must be given again with another QueueURL.
	SecretAccessKey *string `json:"secret_access_key,omitzero"`
}

// Kafka is a partner's topic. Password is masked.
type Kafka struct {
	Brokers       []string `json:"brokers"`
	Topic         string   `json:"topic"`
	Plaintext     bool     `json:"plaintext"`
	SASLMechanism string   `json:"sasl_mechanism"`
	Username      string   `json:"username"`
	Password      string   `json:"password"`
}

// KafkaSettings changes a Kafka. A nil field is left unchanged.
type KafkaSettings struct {
	// Brokers are each a host:port.
	Brokers []string `json:"brokers,omitzero"`
	Topic   *string  `json:"topic,omitzero"`
	// Plaintext switches TLS off. Give it together with Brokers.
	Plaintext *bool `json:"plaintext,omitzero"`
	// SASLMechanism is plain, scram-sha-256 or scram-sha-512. An empty one removes the login.
	SASLMechanism *string `json:"sasl_mechanism,omitzero"`
	Username      *string `json:"username,omitzero"`
	// Password must be given again with a new broker or CA.
	Password *string `json:"password,omitzero"`
}
