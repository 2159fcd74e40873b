package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/oauth"
)

// newTokenServer gives the token server the endpoint's client certificate and CA. Unless it is the same server, it may also
// have a public certificate, as a hosted identity provider does.
func newTokenServer(endpoint *server, settings *credentials.OAuth2) (*server, error) {
	u, err := credentials.ParseURL(settings.TokenURL)
	if err != nil {
		return nil, fmt.Errorf("read the token URL: %w", err)
	}
	s := &server{
		client: endpoint.client, url: u, hostHeader: hostHeader(u), identity: endpoint.identity, redactor: endpoint.redactor,
		allowedNetworksOnly: settings.AllowedNetworksOnly,
	}
	if origin(u) != origin(endpoint.url) {
		s.identity = s.identity.WithDefaultRoots()
	}
	return s, nil
}

// postForm asks for a token on behalf of r. The endpoint's own headers are not sent.
func (s *server) postForm(r outbound.Request, form oauth.Request) (reply oauth.Response, err error) {
	c := call{body: []byte(form.Form), deadline: form.Deadline, newConnection: r.Test, afterFailure: r.Delivery.GetAttempt() > 1}
	c.headers = message.Headers{
		{Name: "Content-Type", Value: "application/x-www-form-urlencoded"},
		{Name: "Accept", Value: "application/json"},
		{Name: message.UserAgent, Value: cmp.Or(r.Profile.UserAgent, s.client.config.UserAgent)},
	}
	if form.Authorization != "" {
		c.headers.Set(message.Header{Name: authorization, Value: form.Authorization})
	}
	var readErr error
	failure, err := s.exchange(context.Background(), c, func(response *http.Response) {
		reply = oauth.Response{Status: response.StatusCode, Header: response.Header}
		// After a 101 the body is the bare connection, which no timeout would interrupt.
		if reply.Status != http.StatusSwitchingProtocols {
			reply.Body, readErr = readStart(response, oauth.MaxResponseBytes+1)
		}
	})
	switch {
	case err != nil:
		return reply, err
	case failure != nil:
		return reply, &oauth.Failure{
			Reason:  cmp.Or(failure.text, s.url.Host+" did not answer in time."),
			Blocked: failure.kind == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED,
		}
	case readErr != nil && reply.Status/100 == 2:
		return reply, &oauth.Failure{Reason: "Its answer was cut off, or did not end in time.", Responded: true}
	}
	if _, text := s.explainCertificatePage(reply.Status, string(reply.Body)); text != "" {
		return reply, &oauth.Failure{Reason: text, Responded: true}
	}
	return reply, nil
}
