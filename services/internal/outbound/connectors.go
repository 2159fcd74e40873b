package outbound

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// Connectors is the Connector that chooses by the endpoint's kind.
type Connectors struct {
	HTTP, SQS, Kafka Connector
}

// Open returns the chosen connector's own destination, which may also be a Batcher.
func (c Connectors) Open(endpoint credentials.Credentials) (Destination, error) {
	switch {
	case endpoint.SQS != nil:
		return c.SQS.Open(endpoint)
	case endpoint.Kafka != nil:
		return c.Kafka.Open(endpoint)
	case endpoint.URL == "":
		return nil, errors.New("the endpoint has no URL, queue or topic to send to")
	}
	return c.HTTP.Open(endpoint)
}
