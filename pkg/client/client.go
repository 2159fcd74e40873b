// Package client calls Hookferry's HTTP API: it publishes events, manages
// tenants' endpoints and reads the delivery log.
//
// An error from the API is a [*Problem]. The client never retries; to repeat a
// publish safely, give it an idempotency key. A null in a response becomes
// the zero value. Structs may gain fields, so name those that you set.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var errNotTheAPI = errors.New("hookferry: the answer is not the API's; check the URL")

// Config says where the API is.
type Config struct {
	// URL is the API's address, such as http://localhost:8080.
	URL    string
	APIKey string
	// HTTPClient defaults to one that gives a request two minutes. Redirects are never followed.
	HTTPClient *http.Client
}

// Client is safe for concurrent use.
type Client struct {
	base, key string
	http      http.Client
	// forNotices sends the calls for a tenant to /v1/notices instead.
	forNotices bool
}

// New does not connect.
func New(config Config) (*Client, error) {
	base, err := url.Parse(config.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("hookferry: URL must be the API's address, such as http://localhost:8080")
	}
	if config.APIKey == "" {
		return nil, errors.New("hookferry: APIKey is required")
	}
	c := &Client{base: strings.TrimRight(config.URL, "/"), key: config.APIKey, http: http.Client{Timeout: 2 * time.Minute}}
	if config.HTTPClient != nil {
		c.http = *config.HTTPClient
	}
	// A redirect would turn a POST into a GET, which could pass for a success.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

type request struct {
	method string
	// path holds the segments after /v1.
	path           []string
	query          url.Values
	body           []byte
	idempotencyKey string
}

func (c *Client) inTenant(method, tenant string, path ...string) request {
	if c.forNotices {
		return request{method: method, path: append([]string{"notices"}, path...)}
	}
	return request{method: method, path: append([]string{"tenants", tenant}, path...)}
}

// do returns the body of a successful response.
func (c *Client) do(ctx context.Context, r request) ([]byte, error) {
	address := c.base + "/v1"
	for _, segment := range r.path {
		// Once a proxy has cleaned the path, these would name another route, such as the tenant's erasure.
		if strings.Trim(segment, ".") == "" || strings.Contains(segment, "/") {
			return nil, fmt.Errorf("hookferry: %q is not a tenant or an id", segment)
		}
		address += "/" + url.PathEscape(segment)
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(r.body))
	if err != nil {
		return nil, fmt.Errorf("hookferry: %w", err)
	}
	sent.URL.RawQuery = r.query.Encode()
	sent.Header.Set("Authorization", "Bearer "+c.key)
	sent.Header.Set("Content-Type", "application/json")
	if r.idempotencyKey != "" {
		sent.Header.Set("Idempotency-Key", r.idempotencyKey)
	}
	response, err := c.http.Do(sent)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL, _, _ = strings.Cut(failed.URL, "?") // Errors get logged, and a search may be for a person's name.
	}
	if err != nil {
		return nil, fmt.Errorf("hookferry: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, parseProblem(response)
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("hookferry: read the answer: %w", err)
	}
	return body, nil
}

func call[Out any](ctx context.Context, c *Client, r request) (out Out, err error) {
	body, err := c.do(ctx, r)
	if err != nil {
		return out, err
	}
	if err := json.Unmarshal(body, &out); err != nil {
		return out, fmt.Errorf("%w: %w", errNotTheAPI, err)
	}
	return out, nil
}

func callWith[Out, In any](ctx context.Context, c *Client, r request, body In) (out Out, err error) {
	if r.body, err = json.Marshal(body); err != nil {
		return out, fmt.Errorf("hookferry: %w", err)
	}
	return call[Out](ctx, c, r)
}

// list fetches pages on demand. Only a missing cursor ends it, because a search may give empty pages. It stops after yielding an error.
func list[T any](ctx context.Context, c *Client, first request, filters map[string]string) iter.Seq2[T, error] {
	maps.DeleteFunc(filters, func(_, value string) bool { return value == "" })
	return func(yield func(T, error) bool) {
		r := first
		r.query = url.Values{"limit": {"250"}}
		for name, value := range filters {
			r.query.Set(name, value)
		}
		for {
			page, err := call[struct {
				Items      []T    `json:"items"`
				NextCursor string `json:"next_cursor"`
			}](ctx, c, r)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if page.NextCursor == "" {
				return
			}
			r.query.Set("cursor", page.NextCursor)
		}
	}
}
