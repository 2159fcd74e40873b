package kafka

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
)

func (w *Writer) logRefusal(topic string, cause error) {
	w.Log.Error("Kafka refused a record; trying again", "topic", topic, "error", w.explain(cause))
}

// explain adds what to change to a broker's refusal of a record.
func (c Cluster) explain(refusal error) error {
	switch {
	// Event Hubs gives the second code for a codec that it lacks.
	case errors.Is(refusal, kerr.UnsupportedCompressionType), errors.Is(refusal, kerr.UnsupportedForMessageFormat):
		return fmt.Errorf("%w The codec is %s: set --kafka-compression to one that the brokers take", refusal, cmp.Or(c.Compression, "snappy"))
	case errors.Is(refusal, kerr.MessageTooLarge), errors.Is(refusal, kerr.RecordListTooLarge):
		return fmt.Errorf("%w Raise the topic's max.message.bytes, or set --kafka-max-request-bytes to the cluster's limit", refusal)
	case errors.Is(refusal, kerr.ClusterAuthorizationFailed):
		return fmt.Errorf("%w Allow IdempotentWrite on the cluster, which MSK IAM calls WriteDataIdempotently", refusal)
	}
	return refusal
}
