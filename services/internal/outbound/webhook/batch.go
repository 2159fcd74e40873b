package webhook

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

var _ outbound.Batcher = (*destination)(nil)

// SizeInBatch is what a delivery adds to a batch's body.
func (*destination) SizeInBatch(r outbound.Request) int { return message.SizeInBatch(r) }

// SendBatch makes one request for all the deliveries. Each result has its own attempt and request, with only its own element of the body.
// They share their headers and their response.
func (d *destination) SendBatch(ctx context.Context, requests []outbound.Request) ([]delivery.Result, error) {
	startedAt := time.Now()
	m, err := d.signer.SignBatch(requests, startedAt)
	if err != nil {
		return nil, err
	}
	result, err := d.send(ctx, mostTried(requests), &m, startedAt)
	if err != nil {
		return nil, err
	}
	shared := result.Attempt
	if response := shared.GetResponse(); response.GetBody() != "" && len(requests) > 1 {
		maskQuotedData(response, requests)
	}
	results, attempts := make([]delivery.Result, len(requests)), make([]hookferryv1.Attempt, len(requests))
	for i, r := range requests {
		attempts[i] = hookferryv1.Attempt{
			Number: r.Delivery.GetAttempt(), StartedAt: shared.GetStartedAt(), DurationMs: shared.GetDurationMs(),
			ErrorKind: shared.GetErrorKind(), Error: shared.GetError(),
			Request: m.RecordElement(i, shared.GetRequest()), Response: shared.GetResponse(),
		}
		results[i] = result
		results[i].Attempt = &attempts[i]
	}
	return results, nil
}

// mostTried returns a retry or a replay if the batch has one, since those make the request look up the endpoint's address again.
func mostTried(requests []outbound.Request) outbound.Request {
	for _, r := range requests {
		if r.Delivery.GetAttempt() > 1 || r.Delivery.GetReplayOf() != "" {
			return r
		}
	}
	return requests[0]
}
