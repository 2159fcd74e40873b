// Package apiclient calls the API on behalf of a command, and words its failures for a terminal.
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

// requestTimeout leaves the API time to say for itself that a back end is down.
const requestTimeout = time.Minute

// API is one installation, as one key may use it.
type API struct {
	base *url.URL
	key  string
}

// New does not connect.
func New(address, key string) (*API, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--url must be the API's address, such as http://127.0.0.1:8080")
	}
	return &API{base: base, key: key}, nil
}

// Refusal is an answer that is no success.
type Refusal struct {
	Status int    `json:"-"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Detail }

// Get reads a path, which may have a query.
func Get[Out any](ctx context.Context, api *API, path string) (Out, error) {
	return call[Out](ctx, api, http.MethodGet, path, nil)
}

// Post sends body as JSON.
func Post[Out, In any](ctx context.Context, api *API, path string, body In) (answer Out, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return answer, err
	}
	return call[Out](ctx, api, http.MethodPost, path, encoded)
}

func call[Out any](ctx context.Context, api *API, method, path string, body []byte) (answer Out, err error) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, method, strings.TrimSuffix(api.base.String(), "/")+path, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Authorization", "Bearer "+api.key)
	request.Header.Set("Content-Type", "application/json")
	// A client would follow a redirect, and turn the POST into a GET.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return answer, cmp.Or(ctx.Err(), fmt.Errorf("cannot reach the API at %s; check --url and that Hookferry is running: %w", api.base.Redacted(), err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return answer, api.refusal(response)
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return answer, fmt.Errorf("cannot read the answer of %s; check that --url is the address of Hookferry's API: %w", api.base.Redacted(), err)
	}
	return answer, nil
}

func (a *API) refusal(response *http.Response) error {
	refusal := &Refusal{Status: response.StatusCode}
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(refusal) // A proxy's answer has no detail.
	switch {
	case refusal.Status == http.StatusUnauthorized:
		refusal.Detail = "the API refused the key; check --api-key or HOOKFERRY_API_KEY"
	case refusal.Detail == "":
		refusal.Detail = fmt.Sprintf("%s answered %s; check that --url is the address of Hookferry's API", a.base.Redacted(), response.Status)
	}
	return refusal
}
