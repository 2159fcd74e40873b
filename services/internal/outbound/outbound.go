// Package outbound defines how a delivery leaves Hookferry. The sender and the Test operation depend only on these
// interfaces. Packages webhook, sqs and kafkatopic implement them.
package outbound

import (
	"cmp"
	"context"
	"errors"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Connector opens destinations of one kind, such as HTTP.
type Connector interface {
	// Open prepares an endpoint's destination for many attempts. It does not connect.
	Open(credentials.Credentials) (Destination, error)
}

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

// Destination is where one endpoint's deliveries go. It is safe for concurrent use.
type Destination interface {
	// Send makes one attempt, which it ends at the profile's timeout. The result holds whatever the receiver or
	// the network did. An error means that the failure was on our side, so it must not count as an attempt.
	Send(context.Context, Request) (delivery.Result, error)
	// Preview returns the request that Send would make now, freshly signed and with its whole URL, and sends nothing.
	// The endpoint's login and header values are masked.
	Preview(Request) (*hookferryv1.AttemptRequest, error)
	// Host is the same for destinations that one server's outage would take down together.
	Host() string
}

// Batcher is a Destination that can take several deliveries in one request.
type Batcher interface {
	// SizeInBatch is what a delivery adds to a batch's body. The body is one byte longer than the sum.
	SizeInBatch(Request) int
	// SendBatch is Send for one request with all the deliveries, in order. It returns a result for each, all with the same verdict.
	SendBatch(context.Context, []Request) ([]delivery.Result, error)
}

// Request is an attempt to make.
type Request struct {
	Delivery *hookferryv1.Delivery
	// Payload is the delivery's event as its endpoint gets it.
	Payload payload.Payload
	Profile *profile.Profile
	// Test marks the request as a test, and sends it on a new connection.
	Test bool
	// Batched makes Send and Preview put the event in an array of one, for an endpoint that takes batches.
	Batched bool
}

// Event is the delivery's event, in the version in which it is sent.
func (r Request) Event() *hookferryv1.Event { return cmp.Or(r.Payload.Event, r.Delivery.GetEvent()) }
