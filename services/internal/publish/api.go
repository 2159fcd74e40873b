package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	dialTimeout = 5 * time.Second
	// requestTimeout leaves the API time to say for itself that Kafka is down.
	requestTimeout = time.Minute
	maxAnswerBytes = 64 << 10
)

// api posts events. It never retries: an event whose answer was lost would be published twice.
type api struct {
	url       *url.URL
	key       string
	transport *http.Transport
}

func newAPI(address, key string) (*api, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--url must be the API's address, such as http://127.0.0.1:8080")
	}
	return &api{url: base.JoinPath("/v1/events"), key: key, transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: window + 1,
		// Shorter than servers allow, so that a slow input does not meet a closing connection.
		IdleConnTimeout: 2 * time.Second,
	}}, nil
}

func (a *api) close() { a.transport.CloseIdleConnections() }

func (a *api) publish(ctx context.Context, event []byte) error {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, a.url.String(), bytes.NewReader(event))
	if err != nil {
		return fmt.Errorf("build the request: %w", err)
	}
	request.Header.Set("Authorization", "Bearer "+a.key)
	request.Header.Set("Content-Type", "application/json")
	response, err := a.transport.RoundTrip(request)
	if err != nil {
		return cmp.Or(interruption(ctx),
			fmt.Errorf("cannot reach the API at %s; check --url and that Hookferry is running: %w", a.url.Redacted(), err))
	}
	defer response.Body.Close()
	return a.judge(response)
}

func (a *api) judge(response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusAccepted:
		_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes) // Only to reuse the connection.
		return nil
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		return refuse("%s", detail(response))
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("the API refused the key (%s); check --api-key or HOOKFERRY_API_KEY", response.Status)
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return fmt.Errorf("the API cannot take events now: %s", detail(response))
	}
	return fmt.Errorf("%s answered %s; check that --url is the address of Hookferry's API", a.url.Redacted(), response.Status)
}

// detail returns the cause that a problem names, or the status if a proxy answered.
func detail(response *http.Response) string {
	var problem struct {
		Detail string `json:"detail"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&problem)
	return cmp.Or(problem.Detail, response.Status)
}
