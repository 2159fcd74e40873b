package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

var errTimedOut = errors.New("the attempt timed out")

// server is a URL of a partner's that we post to: an endpoint, or its token server.
type server struct {
	client *Client
	// url has no user or password: they are in headers.
	url        *url.URL
	hostHeader string
	// headers are the endpoint's own, sorted by name.
	headers  message.Headers
	identity *egress.Identity
	redactor credentials.Redactor

	allowedNetworksOnly bool
}

// call is one request to a server.
type call struct {
	headers message.Headers
	body    []byte
	// deadline is for the status. bodyTimeout, if set, counts from then, and replaces it.
	deadline    time.Time
	bodyTimeout time.Duration

	newConnection, afterFailure bool
}

// noResponse is why a call got no status. It has no text for a timeout, which only the caller can put in words.
type noResponse struct {
	kind hookferryv1.AttemptError
	text string
}

// exchange makes a call, and gives its response to read. If there is none it says why, or returns an error if the failure is
// our own.
func (s *server) exchange(ctx context.Context, c call, read func(*http.Response)) (*noResponse, error) {
	ctx, tracked := egress.Track(ctx, c.deadline, len(c.body))
	defer tracked.End()
	tracked.NewConnection, tracked.AfterFailure = c.newConnection, c.afterFailure
	tracked.AllowedNetworksOnly, tracked.Identity = s.allowedNetworksOnly, s.identity

	// One timer bounds the wait for the status, and then the reading of the body.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(time.Until(c.deadline), func() { cancel(errTimedOut) })
	defer timer.Stop()

	response, err := s.post(ctx, tracked, &c)
	if err != nil {
		return s.diagnose(ctx, tracked, err)
	}
	if c.bodyTimeout > 0 {
		timer.Reset(c.bodyTimeout)
	}
	read(response)
	_ = response.Body.Close()
	return nil, nil
}

func (s *server) diagnose(ctx context.Context, tracked *egress.Request, err error) (*noResponse, error) {
	switch {
	case egress.IsExhaustion(err):
		return nil, fmt.Errorf("out of sockets; raise the open-file limit or lower the concurrency: %w", err)
	case errors.Is(err, egress.ErrProxy):
		return nil, err
	case errors.Is(context.Cause(ctx), errTimedOut):
		err = errTimedOut
	case ctx.Err() != nil:
		return nil, fmt.Errorf("attempt interrupted: %w", ctx.Err())
	}
	failure := s.explainNoResponse(err, tracked.CertificateAsked())
	if failure.kind == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED {
		return failure, nil
	}
	return failure, s.client.checkRoute(context.WithoutCancel(ctx), tracked)
}

// checkRoute looks for a fault of ours that the request's own error cannot show.
func (c *Client) checkRoute(ctx context.Context, tracked *egress.Request) error {
	if err := tracked.Fault(); err != nil || c.config.CheckRoute == nil {
		return err
	}
	return c.config.CheckRoute(ctx)
}
