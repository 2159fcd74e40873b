// Package apiclient is the HTTP client of every command that calls the API. Its errors name the flag to check.
package apiclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// requestTimeout is long enough for the API to report that one of its backends is down.
	requestTimeout   = time.Minute
	maxResponseBytes = 256 << 20
)

// API is the address of the API and the key to call it with.
type API struct {
	base    *url.URL
	key     string
	timeout time.Duration
}

// New validates the address. It does not connect.
func New(address, key string) (*API, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--url must be the API's address, such as http://127.0.0.1:8080")
	}
	return &API{base: base, key: key, timeout: requestTimeout}, nil
}

// WaitingLonger returns a copy for requests in which the API itself waits, for up to extra.
func (a *API) WaitingLonger(extra time.Duration) *API {
	return &API{base: a.base, key: a.key, timeout: a.timeout + extra}
}

// Refusal is a response whose status does not mean success.
type Refusal struct {
	Status int
	// Detail is the message for the user.
	Detail string
	// Cause is the server's own explanation, or its status line if it gave none.
	Cause string
}

func (r *Refusal) Error() string { return r.Detail }

// NetworkError means that no complete response arrived. The API may still have handled the request.
type NetworkError struct{ error }

func (e *NetworkError) Unwrap() error { return e.error }

// Get reads a path, which may have a query.
func Get[Out any](ctx context.Context, api *API, path string) (Out, error) {
	return call[Out](ctx, api, http.MethodGet, path, nil, "", 0)
}

// Post sends body as JSON.
func Post[Out, In any](ctx context.Context, api *API, path string, body In) (out Out, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return out, err
	}
	return call[Out](ctx, api, http.MethodPost, path, encoded, "", 0)
}

// Delete removes what a path names, and returns the response's body, if it has one.
func Delete[Out any](ctx context.Context, api *API, path string) (Out, error) {
	return call[Out](ctx, api, http.MethodDelete, path, nil, "", 0)
}

// PostRaw sends body byte for byte, with an Idempotency-Key. Only 202 Accepted counts as success.
func PostRaw[Out any](ctx context.Context, api *API, path string, body []byte, idempotencyKey string) (Out, error) {
	return call[Out](ctx, api, http.MethodPost, path, body, idempotencyKey, http.StatusAccepted)
}

// call takes the status that means success, or 0 for any 2xx.
func call[Out any](ctx context.Context, api *API, method, path string, body []byte, idempotencyKey string, success int) (out Out, err error) {
	limited, cancel := context.WithTimeout(ctx, api.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, method, strings.TrimSuffix(api.base.String(), "/")+path, bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	request.Header.Set("Authorization", "Bearer "+api.key)
	request.Header.Set("Content-Type", "application/json")
	if idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", idempotencyKey)
	}
	// An http.Client would follow a redirect, and turn the POST into a GET.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return out, &NetworkError{fmt.Errorf("the API at %s did not answer within %s; the request may have taken effect: %w", api.base.Redacted(), api.timeout, err)}
	} else if err != nil {
		return out, &NetworkError{cmp.Or(ctx.Err(), fmt.Errorf("cannot reach the API at %s; check --url and that Hookferry is running: %w", api.base.Redacted(), err))}
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 || success != 0 && response.StatusCode != success {
		return out, api.refusal(response)
	}
	if method == http.MethodDelete && response.StatusCode == http.StatusNoContent {
		return out, nil
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err != nil {
		return out, &NetworkError{fmt.Errorf("the API's answer was cut off: %w", err)}
	}
	if err := json.Unmarshal(content, &out); err != nil {
		return out, fmt.Errorf("cannot read the answer of %s; check that --url is the address of Hookferry's API: %w", api.base.Redacted(), err)
	}
	return out, nil
}

func (a *API) refusal(response *http.Response) error {
	var problem struct{ Detail string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&problem) // A proxy's error page is not JSON.
	refusal := &Refusal{Status: response.StatusCode, Detail: problem.Detail, Cause: cmp.Or(problem.Detail, response.Status)}
	switch {
	case refusal.Status == http.StatusUnauthorized:
		refusal.Detail = "the API refused the key; check --api-key or HOOKFERRY_API_KEY"
	case refusal.Detail == "":
		refusal.Detail = a.WrongURL(response.Status).Error()
	}
	return refusal
}

// WrongURL is the error for a response that the API would never give, such as "404 Not Found" on one of its routes.
func (a *API) WrongURL(response string) error {
	return fmt.Errorf("%s answered %s; check that --url is the address of Hookferry's API", a.base.Redacted(), response)
}
