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
)

// Post is a request of another kind of destination that speaks HTTP.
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
