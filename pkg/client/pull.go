package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"time"
)

// pullPath allows a proxy's prefix, and the name of a route that was copied with the URL.
var pullPath = regexp.MustCompile(`^(.*)/v1/pull/([^/]+)(/receive|/ack)?/?$`)

// PullConfig names a pull endpoint.
type PullConfig struct {
	// URL is the endpoint's pull_url, such as https://webhooks.example.com/v1/pull/ep_123.
	URL string
	// Token is its pull_token. An API key does not work here.
	Token string
	// HTTPClient is as in Config. Its timeout must be longer than ReceiveOptions.Wait.
	HTTPClient *http.Client
}

// Puller is a consumer of one pull endpoint. It is safe for concurrent use, and never retries.
type Puller struct {
	client *Client
	id     string
}

// NewPuller does not connect.
func NewPuller(config PullConfig) (*Puller, error) {
	errURL := errors.New("hookferry: URL must be an endpoint's pull_url, such as https://webhooks.example.com/v1/pull/ep_123")
	address, err := url.Parse(config.URL)
	if err != nil {
		return nil, errURL
	}
	parts := pullPath.FindStringSubmatch(address.Path)
	if parts == nil {
		return nil, errURL
	}
	if config.Token == "" {
		return nil, errors.New("hookferry: Token is required")
	}
	base := url.URL{Scheme: address.Scheme, Host: address.Host, Path: parts[1]}
	client, err := New(Config{URL: base.String(), APIKey: config.Token, HTTPClient: config.HTTPClient})
	if err != nil {
		return nil, errURL
	}
	return &Puller{client: client, id: parts[2]}, nil
}

// ReceiveOptions may be left empty.
type ReceiveOptions struct {
	// Max is the most items to return, up to 1000: 10 if 0.
	Max int
	// Wait is how long to wait for the first item, up to a minute.
	Wait time.Duration
	// Lease is how long the items are withheld from other calls: 30 seconds if 0.
	Lease time.Duration
}

// PulledItem is the signed request that would have been sent.
type PulledItem struct {
	Receipt string            `json:"receipt"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// Header returns the headers as package signature takes them.
func (i PulledItem) Header() http.Header {
	header := make(http.Header, len(i.Headers))
	for name, value := range i.Headers {
		header.Set(name, value)
	}
	return header
}

// Receive leases deliveries. Each comes again unless it is acknowledged within the lease. There are none if the wait is over first.
func (p *Puller) Receive(ctx context.Context, options ReceiveOptions) ([]PulledItem, error) {
	body := struct {
		Max   int    `json:"max,omitempty"`
		Wait  string `json:"wait"`
		Lease string `json:"lease,omitempty"`
	}{Max: options.Max, Wait: options.Wait.String()}
	if options.Lease != 0 {
		body.Lease = options.Lease.String()
	}
	out, err := callWith[struct {
		Items []PulledItem `json:"items"`
	}](ctx, p.client, p.route("receive"), body)
	if err == nil && out.Items == nil {
		err = errNotTheAPI
	}
	return out.Items, err
}

// Ack makes up to 1000 deliveries delivered, and returns how many of them had not ended yet. It is safe to repeat, and works after the
// lease too.
func (p *Puller) Ack(ctx context.Context, receipts ...string) (int, error) {
	out, err := callWith[struct {
		Acknowledged int `json:"acknowledged"`
	}](ctx, p.client, p.route("ack"), map[string][]string{"receipts": append([]string{}, receipts...)})
	return out.Acknowledged, err
}

func (p *Puller) route(name string) request {
	return request{method: http.MethodPost, path: []string{"pull", p.id, name}}
}
