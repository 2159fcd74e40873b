package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	// requestTimeout leaves the API time to say for itself that Kafka is down.
	requestTimeout = time.Minute
	maxAnswerBytes = 4 << 20
	firstPause     = 50 * time.Millisecond
	longestPause   = 2 * time.Second
)

var errTooLarge = errors.New("the request is too large")

// outage is a failure that may pass.
type outage struct {
	error
	// events is how many Kafka may have even so.
	events int
}

// api posts batches, each under an Idempotency-Key that makes it safe to send again.
type api struct {
	url      *url.URL
	key      string
	retryFor time.Duration
	// reached says that the address is right, so a failure to connect is worth waiting out.
	reached bool
}

func newAPI(config Config) (*api, error) {
	base, err := url.Parse(config.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--url must be the API's address, such as http://127.0.0.1:8080")
	}
	return &api{url: base.JoinPath("/v1/events/batch"), key: config.APIKey, retryFor: config.RetryFor}, nil
}

// publish leaves an error in each entry that it has not published. After one that
// is no refusal, the later entries mean nothing, and it returns false.
func (a *api) publish(ctx context.Context, batch []*entry) bool {
	if len(batch) == 0 {
		return true
	}
	err := a.insist(ctx, batch)
	switch {
	case errors.Is(err, errTooLarge) && len(batch) > 1:
		return a.publish(ctx, batch[:len(batch)/2]) && a.publish(ctx, batch[len(batch)/2:])
	case errors.Is(err, errTooLarge):
		batch[0].err = refuse("%v", err)
	case err != nil:
		batch[0].err = err
		return false
	}
	return true
}

func (a *api) insist(ctx context.Context, batch []*entry) error {
	body := []byte{'['}
	for _, e := range batch {
		body = append(append(body, e.json...), ',')
	}
	body[len(body)-1] = ']'
	idempotencyKey := rand.Text()
	err := a.post(ctx, body, idempotencyKey, batch)
	// From the first failure, because a request that hangs takes longer than this.
	deadline := time.Now().Add(a.retryFor)
	for pause := firstPause; mayPass(err) && time.Now().Before(deadline); pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return &outage{errInterrupted, len(batch)}
		case <-time.After(pause):
		}
		if err = a.post(ctx, body, idempotencyKey, batch); err != nil && !mayPass(err) {
			// Kafka may have the batch from an earlier try.
			return &outage{err, len(batch)}
		}
	}
	return err
}

func mayPass(err error) bool {
	_, is := errors.AsType[*outage](err)
	return is
}

func (a *api) post(ctx context.Context, body []byte, idempotencyKey string, batch []*entry) error {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, a.url.String(), bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("build the request: %w", err)
	}
	request.Header.Set("Authorization", "Bearer "+a.key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", idempotencyKey)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		err = cmp.Or(interruption(ctx), fmt.Errorf("cannot reach the API at %s; check --url and that Hookferry is running: %w", a.url.Redacted(), err))
		if !a.reached && neverConnected(err) {
			return err
		}
		return &outage{err, len(batch)}
	}
	defer response.Body.Close()
	a.reached = true
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return &outage{fmt.Errorf("the API's answer was cut off: %w", err), len(batch)}
	}
	return a.judge(response, answer, batch)
}

func neverConnected(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, plain := errors.AsType[tls.RecordHeaderError](err)
	failure, ok := errors.AsType[*net.OpError](err)
	return untrusted || plain || ok && failure.Op == "dial"
}
