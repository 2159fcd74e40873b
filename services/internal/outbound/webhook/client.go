// Package webhook sends deliveries over HTTP. For each attempt it builds, signs and sends the request, and records the
// result with credentials masked. Its verdict says whether a failure may be retried. delivery.DecideRetry then applies
// the schedule.
package webhook

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/oauth"
)

const (
	defaultKeptBytes = 8 << 10
	// bodyTimeout limits how long a response's body is read. It is short because the status has already decided the outcome,
	// and the endpoint's next delivery is waiting.
	bodyTimeout = 750 * time.Millisecond
)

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
	tokens *oauth.Cache
}

// NewClient returns a client that sends through config.Transport.
func NewClient(config Config) *Client {
	config.UserAgent = cmp.Or(config.UserAgent, "Hookferry")
	config.MaxBodyBytes = cmp.Or(config.MaxBodyBytes, defaultKeptBytes)
	config.MaxHeaderBytes = cmp.Or(config.MaxHeaderBytes, defaultKeptBytes)
	return &Client{config: config, tokens: oauth.NewCache()}
}

// Post is an HTTP request that is not a webhook, such as a call to SQS.
type Post struct {
	// Request has a body. Its context and its User-Agent are not used.
	Request  *http.Request
	Deadline time.Time
	Redactor credentials.Redactor

	NewConnection, AfterFailure bool
}

// Post sends p as it sends a webhook, and gives the response to read. If there is none, it returns the kind of failure, and
// its text unless it is a timeout. An error is a failure on our side.
func (c *Client) Post(ctx context.Context, p Post, read func(*http.Response)) (hookferryv1.AttemptError, string, error) {
	body, err := io.ReadAll(p.Request.Body)
	if err != nil {
		return 0, "", err
	}
	var headers message.Headers
	for name, values := range p.Request.Header {
		headers.Set(message.Header{Name: name, Value: strings.Join(values, ",")})
	}
	headers.Set(message.Header{Name: message.UserAgent, Value: c.config.UserAgent})
	u := p.Request.URL
	to := server{client: c, url: u, hostHeader: cmp.Or(p.Request.Host, u.Host), redactor: p.Redactor, allowedNetworksOnly: true}
	request := call{headers: headers, body: body, deadline: p.Deadline, newConnection: p.NewConnection, afterFailure: p.AfterFailure}
	failure, err := to.exchange(ctx, request, read)
	if failure == nil {
		return 0, "", err
	}
	return failure.kind, failure.text, err
}
