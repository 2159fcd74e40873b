// Package webhook sends deliveries over HTTP. For each attempt it builds, signs and sends the request, and records the
// result with credentials masked. Its verdict says whether a failure may be retried. delivery.DecideRetry then applies
// the schedule.
package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

const (
	defaultKeptBytes = 8 << 10
	// bodyTimeout limits how long a response's body is read. It is short because the status has already decided the outcome,
	// and the endpoint's next delivery is waiting.
	bodyTimeout = 750 * time.Millisecond
)

var errTimedOut = errors.New("the attempt timed out")

// Config configures a Client.
type Config struct {
	// Transport is required. Outside tests it is the egress guard's.
	Transport http.RoundTripper
	// CheckRoute, if set, is called after an attempt that got no response. It returns an error if our own route to the
	// internet, such as the proxy, is at fault.
	CheckRoute func(context.Context) error
	UserAgent  string
	// MaxBodyBytes and MaxHeaderBytes limit what is kept of a response. Zero means 8 KiB.
	MaxBodyBytes, MaxHeaderBytes int
}

// Client is the [outbound.Connector] for HTTP. Its destinations share one transport. It is safe for concurrent use.
type Client struct {
	config Config
}

// NewClient returns a client that sends through config.Transport.
func NewClient(config Config) *Client {
	config.UserAgent = cmp.Or(config.UserAgent, "Hookferry")
	config.MaxBodyBytes = cmp.Or(config.MaxBodyBytes, defaultKeptBytes)
	config.MaxHeaderBytes = cmp.Or(config.MaxHeaderBytes, defaultKeptBytes)
	return &Client{config: config}
}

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
func (d *destination) send(ctx context.Context, r outbound.Request, m *message.Message, startedAt time.Time) (delivery.Result, error) {
	d.addDefaultHeaders(m, r.Profile)
	ctx, tracked := egress.Track(ctx, startedAt.Add(r.Profile.Timeout), len(m.Body()))
	defer tracked.End()
	tracked.NewConnection, tracked.AllowedNetworksOnly = r.Test, d.allowedNetworksOnly
	// Another replica may have seen the failure that a retry or a replay follows.
	tracked.AfterFailure = d.failed.Load() || r.Delivery.GetAttempt() > 1 || r.Delivery.GetReplayOf() != ""

	// One timer bounds the wait for the status, and then the reading of the body.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(r.Profile.Timeout, func() { cancel(errTimedOut) })
	defer timer.Stop()

	var result delivery.Result
	if response, err := d.post(ctx, tracked, m); err == nil {
		timer.Reset(bodyTimeout)
		result = d.resultOfResponse(r, response)
		_ = response.Body.Close()
	} else if result, err = d.resultOfError(ctx, tracked, r, err); err != nil {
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

func (d *destination) addDefaultHeaders(m *message.Message, p *profile.Profile) {
	if !m.Headers.Has(message.UserAgent) {
		m.Add(message.UserAgent, cmp.Or(p.UserAgent, d.client.config.UserAgent))
	}
	// Some firewalls take a request without it for a bot's.
	if !m.Headers.Has("Accept") {
		m.Add("Accept", "*/*")
	}
}

func (d *destination) resultOfResponse(r outbound.Request, response *http.Response) delivery.Result {
	result := delivery.Result{
		Attempt: &hookferryv1.Attempt{Response: d.recordResponse(response)},
		Verdict: r.Profile.Judge(response.StatusCode),
	}
	if result.Verdict != profile.Delivered {
		result.Attempt.ErrorKind, result.Attempt.Error = d.explainStatus(response)
		for _, value := range response.Header.Values("Retry-After") {
			result.RetryAfter = max(result.RetryAfter, r.Profile.RetryAfterWait(response.StatusCode, value, time.Now()))
		}
	}
	return result
}

// resultOfError returns the result of an attempt that got no status, or an error if the failure is our own.
func (d *destination) resultOfError(ctx context.Context, tracked *egress.Request, r outbound.Request, err error) (delivery.Result, error) {
	switch {
	case egress.IsExhaustion(err):
		return delivery.Result{}, fmt.Errorf("out of sockets; raise the open-file limit or lower the concurrency: %w", err)
	case errors.Is(err, egress.ErrProxy):
		return delivery.Result{}, err
	case errors.Is(context.Cause(ctx), errTimedOut):
		err = errTimedOut
	case ctx.Err() != nil:
		return delivery.Result{}, fmt.Errorf("attempt interrupted: %w", ctx.Err())
	}
	kind := classify(err)
	result := delivery.Result{
		Attempt: &hookferryv1.Attempt{ErrorKind: kind, Error: d.explainFailure(r, kind, err)},
		Verdict: profile.Retry,
	}
	if kind == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED {
		result.Verdict = profile.Fail
		return result, nil
	}
	return result, d.client.checkRoute(context.WithoutCancel(ctx), tracked)
}

// checkRoute looks for a fault of ours that the request's own error cannot show.
func (c *Client) checkRoute(ctx context.Context, tracked *egress.Request) error {
	if err := tracked.Fault(); err != nil || c.config.CheckRoute == nil {
		return err
	}
	return c.config.CheckRoute(ctx)
}
