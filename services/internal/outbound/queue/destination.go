// Package queue has what SQS and Kafka destinations share. It turns a queue's response into an attempt with the nearest HTTP
// status, so that the log and a profile's disable_on treat it like any other.
package queue

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// Producer is one endpoint's side of a kind of queue.
type Producer interface {
	// Fit returns the signed message as this kind of queue can carry it.
	Fit(r outbound.Request, sign func(outbound.Request) (message.Message, error)) (message.Message, error)
	// Produce writes the message, and stops at the attempt's deadline. It returns a receipt for the log, a [*Refusal] or a
	// [*NoResponse]. Any other error is a failure on our side.
	Produce(ctx context.Context, a Attempt) (receipt string, err error)
}

// Attempt is a message to produce.
type Attempt struct {
	outbound.Request
	Message  message.Message
	Deadline time.Time
	Redactor credentials.Redactor
}

// Key is the ordering key. Events without one share the endpoint's id if they are ordered, and otherwise spread by their own id.
func (a Attempt) Key() string {
	event := a.Delivery.GetEvent()
	if a.Delivery.GetOrdered() {
		return cmp.Or(event.GetOrderingKey(), a.Delivery.GetEndpointId())
	}
	return cmp.Or(event.GetOrderingKey(), event.GetId())
}

type destination struct {
	producer Producer
	url      *url.URL
	signer   *message.Signer
	redactor credentials.Redactor
}

// NewDestination returns the destination that sends through producer. u names the queue, and has no secret.
func NewDestination(endpoint credentials.Credentials, u *url.URL, producer Producer) (outbound.Destination, error) {
	signer, err := message.NewSigner(endpoint)
	if err != nil {
		return nil, err
	}
	// A custom signature may cover the URL.
	return &destination{producer: producer, url: u, signer: signer.ForHTTP(u, nil), redactor: credentials.NewRedactor(endpoint)}, nil
}

func (d *destination) Host() string { return d.url.Scheme + "://" + d.url.Host }

func (d *destination) Preview(r outbound.Request) (*hookferryv1.AttemptRequest, error) {
	m, err := d.newMessage(r, time.Now())
	if err != nil {
		return nil, err
	}
	return m.Record(d.url.String(), nil), nil
}

func (d *destination) newMessage(r outbound.Request, now time.Time) (message.Message, error) {
	return d.producer.Fit(r, func(r outbound.Request) (message.Message, error) {
		m, err := d.signer.Sign(r, now)
		// Names in a queue are case-sensitive, so they get the one spelling that needs no looking up.
		for i := range m.Headers {
			m.Headers[i].Name = strings.ToLower(m.Headers[i].Name)
		}
		return m, err
	})
}

func (d *destination) Send(ctx context.Context, r outbound.Request) (delivery.Result, error) {
	startedAt := time.Now()
	m, err := d.newMessage(r, startedAt)
	if err != nil {
		return delivery.Result{}, err
	}
	receipt, err := d.producer.Produce(ctx, Attempt{Request: r, Message: m, Deadline: startedAt.Add(r.Profile.Timeout), Redactor: d.redactor})
	result, err := d.resultOf(r.Profile, receipt, err)
	if err != nil {
		return delivery.Result{}, err
	}
	result.EndedAt = time.Now()
	result.Attempt.Number = r.Delivery.GetAttempt()
	result.Attempt.StartedAt = timestamppb.New(startedAt)
	result.Attempt.DurationMs = result.EndedAt.Sub(startedAt).Milliseconds()
	result.Attempt.Request = m.Record(d.Host(), nil)
	return result, nil
}
