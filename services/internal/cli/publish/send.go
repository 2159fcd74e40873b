package publish

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const firstRetryDelay, maxRetryDelay = 50 * time.Millisecond, 2 * time.Second

var errTooLarge = errors.New("the request is too large")

// transientError is a failure that is worth a retry.
type transientError struct {
	error
	// events is the size of the batch, which may have reached Kafka despite the failure.
	events int
}

type batchResponse struct {
	Items []struct{ Problem *struct{ Detail string } }
}

// sender posts batches. Each has its own Idempotency-Key, which makes retries safe.
type sender struct {
	api      *apiclient.API
	retryFor time.Duration
	// connected is set after the first connection. Until then, a failure to connect suggests a wrong --url, and is not retried.
	connected bool
}

// send sets the error of each entry that it could not publish, and splits a batch that is too large.
// It returns false after an error that ends the run; the entries after that one have no result.
func (s *sender) send(ctx context.Context, batch []*entry) bool {
	if len(batch) == 0 {
		return true
	}
	err := s.postWithRetries(ctx, batch)
	switch {
	case errors.Is(err, errTooLarge) && len(batch) > 1:
		return s.send(ctx, batch[:len(batch)/2]) && s.send(ctx, batch[len(batch)/2:])
	case errors.Is(err, errTooLarge):
		batch[0].err = refuse("%v", err)
	case err != nil:
		batch[0].err = err
		return false
	}
	return true
}

func (s *sender) postWithRetries(ctx context.Context, batch []*entry) error {
	body := []byte{'['}
	for _, e := range batch {
		body = append(append(body, e.json...), ',')
	}
	body[len(body)-1] = ']'
	idempotencyKey := rand.Text()
	err := s.post(ctx, body, idempotencyKey, batch)
	// The time counts from the first failure, because a request that hangs can take longer than retryFor.
	deadline := time.Now().Add(s.retryFor)
	for delay := firstRetryDelay; isTransient(err) && time.Now().Before(deadline); delay = min(2*delay, maxRetryDelay) {
		if !background.Sleep(ctx, delay) {
			return &transientError{errInterrupted, len(batch)}
		}
		if err = s.post(ctx, body, idempotencyKey, batch); err != nil && !isTransient(err) {
			// Kafka may have the batch from an earlier try.
			return &transientError{err, len(batch)}
		}
	}
	return err
}

// post sets the error of each entry that the API refused, or returns the error of the whole request.
func (s *sender) post(ctx context.Context, body []byte, idempotencyKey string, batch []*entry) error {
	response, err := apiclient.PostRaw[batchResponse](ctx, s.api, "/v1/events/batch", body, idempotencyKey)
	if s.connected = s.connected || !isConnectError(err); !s.connected {
		return err
	}
	if err != nil {
		return s.classify(ctx, err, len(batch))
	}
	if len(response.Items) != len(batch) {
		return s.api.WrongURL(fmt.Sprintf("with %d results for %s", len(response.Items), events(len(batch))))
	}
	for i, item := range response.Items {
		if item.Problem != nil {
			batch[i].err = refuse("%s", item.Problem.Detail)
		}
	}
	return nil
}

// classify turns a request's error into errTooLarge, a *transientError, or one that ends the run.
func (s *sender) classify(ctx context.Context, err error, batchSize int) error {
	if _, ok := errors.AsType[*apiclient.NetworkError](err); ok {
		return &transientError{cmp.Or(interruption(ctx), err), batchSize}
	}
	switch refusal, ok := errors.AsType[*apiclient.Refusal](err); {
	case !ok:
		return err
	case refusal.Status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w: %s", errTooLarge, refusal.Cause)
	case refusal.Status == http.StatusUnauthorized, refusal.Status == http.StatusForbidden:
		return fmt.Errorf("the API refused the key (%s); check --api-key or HOOKFERRY_API_KEY", refusal.Cause)
	case refusal.Status == http.StatusTooManyRequests, refusal.Status >= http.StatusInternalServerError:
		return &transientError{fmt.Errorf("the API cannot take events now: %s", refusal.Cause), batchSize}
	case refusal.Status == http.StatusNotFound:
		return s.api.WrongURL("404 Not Found")
	case refusal.Detail != refusal.Cause:
		return err // The response had no explanation, so it came from something other than the API.
	}
	return fmt.Errorf("the API refused the batch: %w", err)
}

func isTransient(err error) bool {
	_, ok := errors.AsType[*transientError](err)
	return ok
}

func isConnectError(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	failure, ok := errors.AsType[*net.OpError](err)
	return untrusted || notTLS || ok && failure.Op == "dial"
}
