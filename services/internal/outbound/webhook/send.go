package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// Send makes one attempt. Failures of the receiver or the network are in the Result. An error is our own failure, and must
// not count as an attempt: ctx ended before a status arrived, this machine is out of sockets, or the error wraps
// [egress.ErrProxy] or [egress.ErrResolver].
func (d *destination) Send(ctx context.Context, r outbound.Request) (delivery.Result, error) {
	startedAt := time.Now()
	m, err := d.signer.Sign(r, startedAt)
	if err != nil {
		return delivery.Result{}, err
	}
	return d.send(ctx, r, &m, startedAt)
}

// send makes the request for one delivery, or for a batch, which r then stands for.
func (d *destination) send(ctx context.Context, r outbound.Request, m *message.Message, startedAt time.Time) (result delivery.Result, err error) {
	d.addHeaders(m, r.Profile)
	c := call{
		headers: m.Headers, body: m.Body(), deadline: startedAt.Add(r.Profile.Timeout), bodyTimeout: bodyTimeout, newConnection: r.Test,
		// Another replica may have seen the failure that a retry or a replay follows.
		afterFailure: d.failed.Load() || r.Delivery.GetAttempt() > 1 || r.Delivery.GetReplayOf() != "",
	}
	if d.bearer == nil {
		result, err = d.deliver(ctx, r, c)
	} else {
		result, err = d.bearer.deliver(ctx, r, c)
	}
	if err != nil {
		return delivery.Result{}, err
	}

	d.failed.Store(result.Verdict != profile.Delivered)
	result.EndedAt = time.Now()
	result.Attempt.Number = r.Delivery.GetAttempt()
	result.Attempt.StartedAt = timestamppb.New(startedAt)
	result.Attempt.DurationMs = result.EndedAt.Sub(startedAt).Milliseconds()
	result.Attempt.Request = m.Record(d.shortURL, d.fingerprint)
	return result, nil
}

// Preview builds and signs a request without sending it. Its URL is in the form that is sent, which a custom signature may cover.
func (d *destination) Preview(r outbound.Request) (*hookferryv1.AttemptRequest, error) {
	m, err := d.signer.Sign(r, time.Now())
	if err != nil {
		return nil, err
	}
	d.addHeaders(&m, r.Profile)
	return m.Record(d.url.String(), nil), nil
}

func (d *destination) addHeaders(m *message.Message, p *profile.Profile) {
	if d.bearer != nil {
		m.Headers.Set(message.Header{Name: authorization, Secret: true})
	}
	if !m.Headers.Has(message.UserAgent) {
		m.Add(message.UserAgent, cmp.Or(p.UserAgent, d.client.config.UserAgent))
	}
	// Some firewalls take a request without it for a bot's.
	if !m.Headers.Has("Accept") {
		m.Add("Accept", "*/*")
	}
}

// deliver posts a delivery to an endpoint, and judges what comes of it.
func (s *server) deliver(ctx context.Context, r outbound.Request, c call) (result delivery.Result, err error) {
	failure, err := s.exchange(ctx, c, func(response *http.Response) { result = s.resultOfResponse(r, response) })
	if err == nil && failure != nil {
		result = resultOfNoResponse(r, failure)
	}
	return result, err
}

func (s *server) resultOfResponse(r outbound.Request, response *http.Response) delivery.Result {
	result := delivery.Result{
		Attempt: &hookferryv1.Attempt{Response: s.recordResponse(response)},
		Verdict: r.Profile.Judge(response.StatusCode),
	}
	if result.Verdict != profile.Delivered {
		result.Attempt.ErrorKind, result.Attempt.Error = s.explainStatus(response, result.Attempt.GetResponse().GetBody())
		if result.Attempt.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_CLIENT_CERTIFICATE {
			// nginx puts in a status what other servers say in the handshake, and a failed handshake is always retried.
			result.Verdict = profile.Retry
		}
		for _, value := range response.Header.Values("Retry-After") {
			result.RetryAfter = max(result.RetryAfter, r.Profile.RetryAfterWait(response.StatusCode, value, time.Now()))
		}
	}
	return result
}

func resultOfNoResponse(r outbound.Request, failure *noResponse) delivery.Result {
	result := delivery.Result{Attempt: &hookferryv1.Attempt{ErrorKind: failure.kind, Error: failure.text}, Verdict: profile.Retry}
	switch failure.kind {
	case hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:
		result.Verdict = profile.Fail
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		result.Attempt.Error = fmt.Sprintf("The endpoint did not answer within the timeout of %s.", r.Profile.Timeout)
	}
	return result
}
