package oauth

import (
	"sync/atomic"
	"time"
)

const (
	// assumedLifetime is for a token that does not give its own. It is short, because not every receiver responds to an expired
	// token with 401.
	assumedLifetime = 5 * time.Minute
	maxLifetime     = 24 * time.Hour
	// A token is renewed in the last quarter of its life, and is not used in the last tenth. These limit both.
	maxRenewalLead, maxExpiryMargin = 2 * time.Minute, 10 * time.Second
)

// Token is a bearer token.
type Token struct {
	Value string
	// Former is the token that this one replaced, which a receiver may still quote.
	Former string

	renewAt, expiresAt time.Time
	// accepted says that the endpoint has responded to it with something other than 401.
	accepted atomic.Bool
}

func newToken(value string, askedAt time.Time, lifetime time.Duration) *Token {
	end := askedAt.Add(lifetime)
	return &Token{Value: value, renewAt: end.Add(-min(lifetime/4, maxRenewalLead)), expiresAt: end.Add(-min(lifetime/10, maxExpiryMargin))}
}

// WasAccepted reports whether the endpoint has ever taken the token.
func (t *Token) WasAccepted() bool { return t.accepted.Load() }

// Failure is a token server's failure to give a token. Any other error of a fetch is a fault on our side.
type Failure struct {
	// Reason is for the partner, and has no secret in it.
	Reason string
	// Responded says that an HTTP response came, and Blocked that the egress guard let nothing be sent.
	Responded, Blocked bool
	// AskedAt is when the fetch began. That is before the attempt, if the failure is a remembered one.
	AskedAt time.Time

	retryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason }
