// Package sqs sends deliveries to a partner's Amazon SQS queue. Its connections are those of the egress guard's pool, which
// bounds them and closes idle ones.
package sqs

import (
	"cmp"
	"context"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/aws"
	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

// Connector is the [outbound.Connector] for SQS.
type Connector struct {
	// HTTP sends the SDK's requests.
	HTTP *webhook.Client
}

// Open prepares the destination of an endpoint that has SQS settings.
func (c Connector) Open(endpoint credentials.Credentials) (outbound.Destination, error) {
	u, err := endpoint.SQS.ParseURL()
	if err != nil {
		return nil, err
	}
	key := aws.Credentials{AccessKeyID: endpoint.SQS.AccessKeyID, SecretAccessKey: endpoint.SQS.SecretAccessKey}
	return queue.NewDestination(endpoint, u, &producer{http: c.HTTP, url: u, fifo: endpoint.SQS.IsFIFO(), region: endpoint.SQS.SigningRegion(), key: key})
}

type producer struct {
	http   *webhook.Client
	url    *url.URL
	fifo   bool
	region string
	key    aws.Credentials
}

func (p *producer) Produce(ctx context.Context, a queue.Attempt) (string, error) {
	input, err := newInput(a, p.url.String(), p.fifo)
	if err != nil {
		return "", err
	}
	exchange := p.newExchange(ctx, a)
	output, err := p.newClient(exchange).SendMessage(ctx, input)
	switch {
	case exchange.status == 0:
		return "", cmp.Or(exchange.err, err)
	case err != nil || aws.ToString(output.MessageId) == "":
		return "", exchange.refusal(err, len(a.Message.Body()))
	}
	return exchange.body, nil
}

// newClient gives the SDK everything itself. Only package config reads the environment, shared files and instance metadata, so
// the operator's identity cannot get in. A client is never shared, because it caches signing keys.
func (p *producer) newClient(exchange *exchange) *awssqs.Client {
	return awssqs.New(awssqs.Options{
		Region:       p.region,
		BaseEndpoint: new(p.url.Scheme + "://" + p.url.Host),
		Credentials:  aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return p.key, nil }),
		HTTPClient:   exchange,
		// The profile's schedule does the retrying.
		Retryer: aws.NopRetryer{},
	})
}
