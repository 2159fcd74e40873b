package api

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// Each setting here has two types. In the one for requests, a field that is absent or null is left as it is.

// Batch says how many events share a request.
type Batch struct {
	MaxEvents int    `json:"max_events"`
	MaxWait   string `json:"max_wait" example:"1s"`
	MaxBytes  int    `json:"max_bytes"`
}

// BatchOptions changes a Batch.
type BatchOptions struct {
	MaxEvents *int `json:"max_events,omitempty" doc:"From 1 to 1000. The default is 100."`
	MaxWait   Wait `json:"max_wait,omitempty" doc:"How long an event waits for others, at most 60 seconds. The default is 1 second."`
	MaxBytes  *int `json:"max_bytes,omitempty" doc:"The size of a body, from 1 KiB to 4 MiB. The default is 1 MiB. A larger event is sent alone."`
}

// SQS is a partner's queue.
type SQS struct {
	QueueURL        string `json:"queue_url"`
	Region          string `json:"region,omitempty"`
	AccessKeyID     string `json:"access_key_id"`
	SecretAccessKey string `json:"secret_access_key" doc:"Masked."`
}

// SQSOptions changes an SQS.
type SQSOptions struct {
	QueueURL        *string `json:"queue_url,omitempty" example:"https://sqs.eu-west-1.amazonaws.com/123456789012/orders"`
	Region          *string `json:"region,omitempty" doc:"Needed only if the queue's URL does not name it."`
	AccessKeyID     *string `json:"access_key_id,omitempty"`
	SecretAccessKey *string `json:"secret_access_key,omitempty" doc:"The mask keeps what is stored. With another queue_url, it must be given again."`
}

// Kafka is a partner's topic.
type Kafka struct {
	Brokers       []string `json:"brokers" nullable:"false"`
	Topic         string   `json:"topic"`
	Plaintext     bool     `json:"plaintext,omitempty"`
	SASLMechanism string   `json:"sasl_mechanism,omitempty"`
	Username      string   `json:"username,omitempty"`
	Password      string   `json:"password,omitempty" doc:"Masked."`
}

// KafkaOptions changes a Kafka.
type KafkaOptions struct {
	Brokers       *[]string `json:"brokers,omitempty" doc:"Each as host:port."`
	Topic         *string   `json:"topic,omitempty"`
	Plaintext     *bool     `json:"plaintext,omitempty" doc:"Connect without TLS. Accepted only where the operator allows http."`
	SASLMechanism *string   `json:"sasl_mechanism,omitempty" doc:"plain, scram-sha-256 or scram-sha-512. Empty is no login."`
	Username      *string   `json:"username,omitempty"`
	Password      *string   `json:"password,omitempty" doc:"The mask keeps what is stored. With a new broker or CA, it must be given again."`
}

func (o *BatchOptions) settings() *control.BatchSettings {
	if o == nil {
		return nil
	}
	s := &control.BatchSettings{MaxEvents: o.MaxEvents, MaxBytes: o.MaxBytes}
	if o.MaxWait != "" {
		wait, err := time.ParseDuration(string(o.MaxWait))
		if err != nil {
			wait = -1 // Package control refuses it, so that an import refuses only this item.
		}
		s.MaxWait = &wait
	}
	return s
}

// kindOf is empty for HTTP, so that such an endpoint looks the same to programs that know of no kinds.
func kindOf(e *control.Endpoint) string {
	if e.Kind == endpoint.HTTP {
		return ""
	}
	return e.Kind.String()
}

// concurrencyOf is 0 for a pull endpoint, which is sent no requests.
func concurrencyOf(e *control.Endpoint) int {
	if e.Kind == endpoint.Pull {
		return 0
	}
	return e.Concurrency
}

func batchOf(b endpoint.Batch) *Batch {
	if !b.On() {
		return nil
	}
	return &Batch{MaxEvents: b.MaxEvents, MaxWait: b.MaxWait.String(), MaxBytes: b.MaxBytes}
}

func sqsOf(q *credentials.SQS) *SQS {
	if q == nil {
		return nil
	}
	return &SQS{QueueURL: q.QueueURL, Region: q.Region, AccessKeyID: q.AccessKeyID, SecretAccessKey: q.SecretAccessKey}
}

func kafkaOf(k *credentials.Kafka) *Kafka {
	if k == nil {
		return nil
	}
	return &Kafka{Brokers: k.Brokers, Topic: k.Topic, Plaintext: k.Plaintext, SASLMechanism: k.SASLMechanism, Username: k.Username, Password: k.Password}
}
