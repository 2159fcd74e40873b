// Package kafkatopic writes deliveries to a partner's Kafka topic.
//
// An attempt has a connection to itself, and sends one produce request on it. franz-go encodes the requests, logs in and picks
// the partition, but its buffering producer is not used. There, a record in flight outlives its context, and cancelling one
// record fails its neighbours. Here, an attempt that ends closes its connection, and nothing of it is written later.
package kafkatopic

import (
	"crypto/sha256"
	"encoding/json"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// Connector is the [outbound.Connector] for Kafka. It is safe for concurrent use.
type Connector struct {
	guard   *egress.Guard
	own     ownCluster
	clients *clients
}

// NewConnector returns a connector that dials through guard. own is only asked which cluster is the operator's.
func NewConnector(guard *egress.Guard, own *kafka.Writer) *Connector {
	return &Connector{guard: guard, own: ownCluster{kafka: own}, clients: newClients(maxBytes, maxTenantBytes)}
}

// Open prepares the destination of an endpoint that has Kafka settings.
func (c *Connector) Open(endpoint credentials.Credentials) (outbound.Destination, error) {
	p := &producer{connector: c, settings: endpoint.Kafka}
	if err := endpoint.Kafka.Check(); err != nil {
		return nil, err
	}
	for _, broker := range endpoint.Kafka.Brokers {
		address, _ := credentials.ParseBroker(broker) // Check has parsed it.
		p.seeds = append(p.seeds, address)
	}
	var err error
	if p.tls, err = egress.NewIdentity(endpoint.TLS); err != nil {
		return nil, err
	}
	settings, _ := json.Marshal(credentials.Credentials{Kafka: endpoint.Kafka, TLS: endpoint.TLS}) // It has only texts and flags.
	p.digest = sha256.Sum256(settings)
	return queue.NewDestination(endpoint, &url.URL{Scheme: "kafka", Host: p.seeds[0], Path: "/" + endpoint.Kafka.Topic}, p)
}
