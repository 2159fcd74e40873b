package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/oauth"
)

const authorization = "Authorization"

// bearer sends an endpoint's requests with an OAuth2 access token.
type bearer struct {
	settings              *credentials.OAuth2
	endpoint, tokenServer *server
	tokens                *oauth.Source
	// latest saves making a redactor for each attempt.
	latest atomic.Pointer[authorized]
}

// authorized is the endpoint with a redactor that knows a token.
type authorized struct {
	server
	token  *oauth.Token
	header string
}

// newBearer returns nil for an endpoint without OAuth2.
func newBearer(endpoint *server, all credentials.Credentials) (*bearer, error) {
	if all.OAuth2 == nil {
		return nil, nil
	}
	tokenServer, err := newTokenServer(endpoint, all.OAuth2)
	if err != nil {
		return nil, err
	}
	return &bearer{settings: all.OAuth2, endpoint: endpoint, tokenServer: tokenServer, tokens: endpoint.client.tokens.Source(all)}, nil
}

// deliver sends c with a token. After a 401 it sends it once more, with a new one.
func (b *bearer) deliver(ctx context.Context, r outbound.Request, c call) (delivery.Result, error) {
	tokens := b.tokens
	if r.Test {
		// A test shows how things are now, so it uses neither a cached token nor a remembered failure.
		tokens = new(oauth.Source)
	}
	attempt := oauth.Attempt{Timeout: r.Profile.Timeout, Deadline: c.deadline, Client: oauth.Client{
		Settings: b.settings,
		Post:     func(form oauth.Request) (oauth.Response, error) { return b.tokenServer.postForm(r, form) },
		Quote:    b.quote,
	}}
	token, err := tokens.Token(ctx, attempt)
	if err != nil {
		return resultOfTokenError(err)
	}
	result, err := b.deliverWith(ctx, r, c, token)
	if err != nil || !isUnauthorized(result) {
		noteAccepted(tokens, token, result, false)
		return result, err
	}

	renewed, err := tokens.Renew(ctx, attempt, token)
	if err != nil {
		return resultOfFailedRenewal(result, token, err)
	}
	if result, err = b.deliverWith(ctx, r, c, renewed); isUnauthorized(result) {
		result.Attempt.Error = refusedNewToken
	}
	noteAccepted(tokens, renewed, result, true)
	return result, err
}

const refusedNewToken = "The endpoint answered 401 Unauthorized, even to a new access token: check the scopes and the audience, " +
	"and that it trusts the token server."

func (b *bearer) deliverWith(ctx context.Context, r outbound.Request, c call, token *oauth.Token) (delivery.Result, error) {
	to := b.latest.Load()
	if to == nil || to.token != token {
		to = &authorized{server: *b.endpoint, token: token, header: "Bearer " + token.Value}
		to.redactor = to.redactor.With(token.Value, token.Former)
		b.latest.Store(to)
	}
	// This replaces the value that addHeaders gave the message's own header, which the log masks.
	c.headers.Set(message.Header{Name: authorization, Value: to.header, Secret: true})
	return to.deliver(ctx, r, c)
}

// quote knows the latest tokens, which the token server may echo too.
func (b *bearer) quote(text string) string {
	if latest := b.latest.Load(); latest != nil {
		return latest.quote(text)
	}
	return b.endpoint.quote(text)
}

func isUnauthorized(result delivery.Result) bool {
	return result.Attempt.GetResponse().GetStatus() == http.StatusUnauthorized
}

func noteAccepted(tokens *oauth.Source, token *oauth.Token, result delivery.Result, isResend bool) {
	if result.Attempt.GetResponse() != nil && !isUnauthorized(result) {
		tokens.Accepted(token, isResend)
	}
}

// resultOfTokenError returns an error if the failure is our own. Whatever status the token server gave, the profile does not
// judge it: that is for the endpoint's statuses.
func resultOfTokenError(err error) (delivery.Result, error) {
	failure, isTheirs := errors.AsType[*oauth.Failure](err)
	if !isTheirs {
		return delivery.Result{}, fmt.Errorf("get an access token: %w", err)
	}
	result := delivery.Result{
		Attempt: &hookferryv1.Attempt{ErrorKind: hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER}, Verdict: profile.Retry,
		TokenFailure: &delivery.TokenFailure{Responded: failure.Responded, AskedAt: failure.AskedAt},
	}
	switch {
	case failure.Blocked:
		result.Verdict, result.Attempt.ErrorKind = profile.Fail, hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED
		result.Attempt.Error = "The OAuth2 token URL cannot be used. " + failure.Reason
	case failure.Responded:
		result.Attempt.Error = "The partner's token server gave no access token. " + failure.Reason
	default:
		result.Attempt.Error = "The partner's token server is down or cannot be reached. " + failure.Reason
	}
	return result, nil
}

// resultOfFailedRenewal is given the result of a 401 after which no new token came.
func resultOfFailedRenewal(refusal delivery.Result, refused *oauth.Token, err error) (delivery.Result, error) {
	if !errors.Is(err, oauth.ErrRenewalPaused) {
		// The 401 is left out, so that it cannot disable an endpoint whose token had only been revoked.
		return resultOfTokenError(err)
	}
	if refused.WasAccepted() {
		// The token may have been revoked since, so the delivery must not fail for good without a new one.
		refusal.Verdict = profile.Retry
	} else {
		refusal.Attempt.Error = refusedNewToken
	}
	return refusal, nil
}
