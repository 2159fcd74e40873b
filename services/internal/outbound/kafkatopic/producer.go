package kafkatopic

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// producer is one endpoint's settings. Its connections are in the connector's clients, which close them.
type producer struct {
	connector *Connector
	settings  *credentials.Kafka
	seeds     []string
	tls       *egress.Identity
	// digest changes with any setting that a connection depends on.
	digest [sha256.Size]byte
	// firstSeed moves past the brokers that did not respond.
	firstSeed atomic.Int32
}

// Fit changes nothing, because a record takes any bytes and any number of headers.
func (*producer) Fit(r outbound.Request, sign func(outbound.Request) (message.Message, error)) (message.Message, error) {
	return sign(r)
}

func (p *producer) Produce(ctx context.Context, a queue.Attempt) (string, error) {
	ctx, tracked := egress.Track(ctx, a.Deadline, len(a.Message.Body()))
	defer tracked.End()
	timed, cancel := context.WithDeadline(ctx, a.Deadline)
	defer cancel()
	forbidden, err := p.connector.own.forbiddenCluster(timed, p.settings.Topic)
	if err != nil {
		return "", err
	}
	clients := p.connector.clients
	if a.Test {
		clients = newClients(maxBytes, maxTenantBytes)
	}
	client := clients.get(a.Delivery.GetEvent().GetTenant(), a.Delivery.GetEndpointId(), p.digest)
	if a.Test {
		defer client.close()
	}
	s := &session{producer: p, Attempt: a, tracked: tracked, client: client, forbidden: forbidden}
	defer s.release()
	receipt, err := s.writeToLeader(timed)
	if failure, broke := errors.AsType[*brokerError](err); broke {
		return "", s.diagnose(ctx, failure)
	}
	return receipt, err
}
