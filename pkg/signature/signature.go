// Package signature signs and verifies Hookferry's webhooks.
//
// An endpoint's profile chooses one of two schemes: timestamped, which is one
// header such as X-Localoy-Signature, or standard, which is the three
// webhook-* headers of Standard Webhooks. A receiver calls [VerifyTimestamped]
// or [VerifyStandard] with the body exactly as it arrived, before parsing it.
// The standard scheme signs with a shared secret, or with an Ed25519 key.
package signature

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// DefaultTolerance is how far a request's timestamp may lie from the present,
// in either direction. It limits how long a captured request can be reused.
const DefaultTolerance = 5 * time.Minute

// Every error of this package wraps one of these.
var (
	ErrInvalidSecret    = errors.New("invalid webhook secret")
	ErrMissingHeader    = errors.New("missing signature header")
	ErrMalformedHeader  = errors.New("malformed signature header")
	ErrMismatch         = errors.New("no signature matches: check the secret, and that the body is unchanged")
	ErrOutsideTolerance = errors.New("signature timestamp is outside the tolerance")
)

var errNoSecret = fmt.Errorf("%w: it is empty", ErrInvalidSecret)

// Option adjusts a verification.
type Option func(*window)

// WithTolerance replaces [DefaultTolerance]. Zero does not turn the check off.
func WithTolerance(tolerance time.Duration) Option {
	return func(w *window) { w.tolerance = tolerance }
}

// WithTime verifies as of now instead of the present, for a request that was
// stored when it arrived.
func WithTime(now time.Time) Option {
	return func(w *window) { w.now = now }
}

// window is the span of time in which a timestamp is accepted.
type window struct {
	now       time.Time
	tolerance time.Duration
}

// verifier checks signatures of one version.
type verifier struct {
	version string
	accepts func(offered string) bool
}

func hmacVerifier(expected string) verifier {
	return verifier{version: "v1", accepts: func(offered string) bool { return hmac.Equal([]byte(offered), []byte(expected)) }}
}

// verify holds what both schemes share: one of the offered signatures must be
// valid, and the timestamp that it covers must be recent.
func verify(v verifier, offered []string, timestamp string, options []Option) error {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil {
		return fmt.Errorf("%w: the timestamp is not in Unix seconds", ErrMalformedHeader)
	}
	if len(offered) == 0 {
		return fmt.Errorf("%w: it has no %s signature", ErrMalformedHeader, v.version)
	}
	if slices.ContainsFunc(offered, v.accepts) {
		return checkAge(time.Unix(seconds, 0), options)
	}
	return ErrMismatch
}

func checkAge(signedAt time.Time, options []Option) error {
	w := window{now: time.Now(), tolerance: DefaultTolerance}
	for _, option := range options {
		option(&w)
	}
	if gap := w.now.Truncate(time.Second).Sub(signedAt).Abs(); gap > w.tolerance {
		return fmt.Errorf("%w: it is %s off, and %s is allowed", ErrOutsideTolerance, gap, w.tolerance)
	}
	return nil
}

// digest is the HMAC-SHA256 of preamble followed by body.
func digest(key []byte, preamble string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(preamble))
	mac.Write(body)
	return mac.Sum(nil)
}
