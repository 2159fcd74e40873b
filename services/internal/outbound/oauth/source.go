package oauth

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// A token server that fails is left alone for a pause that doubles. So is one whose new tokens do not help against a 401.
	firstPause, maxPause = time.Second, 30 * time.Second
	// maxRetryAfter limits a pause that the token server asks for.
	maxRetryAfter = 5 * time.Minute
)

// ErrRenewalPaused means that a new token did not help against a recent 401, so none is asked for yet.
var ErrRenewalPaused = errors.New("a new token was refused a moment ago")

// Attempt is a delivery attempt that needs a token.
type Attempt struct {
	// Timeout is the whole attempt's, which ends at Deadline.
	Timeout  time.Duration
	Deadline time.Time
	Client   Client
}

// Source has one endpoint's token, and makes one fetch at a time. The zero value is ready, and belongs to no cache.
type Source struct {
	earlyFetches chan struct{}
	resized      func(tokenBytes int)

	mu    sync.Mutex
	token *Token
	// refused says that the endpoint has responded to token with 401, and that it is being replaced.
	refused bool
	running *fetch
	// authStyle is how the token server last took the client's secret.
	authStyle authStyle
	// failure is given to attempts without a token, until fetches have paused.
	failure           *Failure
	fetches, renewals pause
}

// fetch is one exchange with the token server, which many attempts may wait for.
type fetch struct {
	askedAt, deadline time.Time
	// done is closed when token or err is set.
	done  chan struct{}
	token *Token
	err   error
}

// pause doubles each time that it begins.
type pause struct {
	length time.Duration
	until  time.Time
}

func (p *pause) begin(now time.Time, atLeast time.Duration) {
	p.length = min(max(2*p.length, firstPause), maxPause)
	p.until = now.Add(max(p.length, atLeast))
}

// Token returns a token that has not expired. One that soon will is renewed in the background. An error is a [*Failure], or a
// fault on our side.
func (s *Source) Token(ctx context.Context, a Attempt) (*Token, error) {
	return s.get(ctx, a, nil)
}

// Renew returns another token than the one that the endpoint has refused with 401. Besides Token's errors, it may return
// [ErrRenewalPaused].
func (s *Source) Renew(ctx context.Context, a Attempt, refused *Token) (*Token, error) {
	return s.get(ctx, a, refused)
}

// Accepted notes that the endpoint did not respond with 401. isResend says that the token came from Renew, which therefore helped.
func (s *Source) Accepted(token *Token, isResend bool) {
	token.accepted.Store(true)
	if isResend {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.renewals = pause{}
	}
}

func (s *Source) get(ctx context.Context, a Attempt, refused *Token) (*Token, error) {
	token, awaited, err := s.lookUp(a, refused)
	if awaited == nil {
		return token, err
	}
	// A fetch that ends first is waited for to its end, because it may still find that the fault was ours.
	var timedOut <-chan time.Time
	if a.Deadline.Before(awaited.deadline) {
		timedOut = time.After(time.Until(a.Deadline))
	}
	select {
	case <-awaited.done:
		return awaited.token, awaited.err
	case <-timedOut:
		return nil, &Failure{Reason: "It had not answered when the attempt timed out.", AskedAt: awaited.askedAt}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// lookUp returns one of three: a token, a fetch to wait for, or an error.
func (s *Source) lookUp(a Attempt, refused *Token) (*Token, *fetch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if refused != nil && refused == s.token && !s.refused {
		if now.Before(s.renewals.until) {
			return nil, nil, ErrRenewalPaused
		}
		// The pause begins before the new token has been tried, because other attempts may be refused with it first.
		s.renewals.begin(now, 0)
		s.refused = true
	}
	paused := now.Before(s.fetches.until)
	if s.token != nil && !s.refused && now.Before(s.token.expiresAt) {
		if s.running == nil && !paused && now.After(s.token.renewAt) {
			s.renewEarly(a, now)
		}
		return s.token, nil, nil
	}
	if s.running == nil {
		if paused && s.failure != nil {
			return nil, nil, s.failure
		}
		s.start(a, now, func() {})
	}
	return nil, s.running, nil
}

func (s *Source) renewEarly(a Attempt, now time.Time) {
	select {
	case s.earlyFetches <- struct{}{}:
		s.start(a, now, func() { <-s.earlyFetches })
	default:
	}
}

// start begins a fetch that outlives its attempt, because others may wait for it. It ends a little before that attempt would,
// so that attempts that began together all get its result.
func (s *Source) start(a Attempt, now time.Time, ended func()) {
	f := &fetch{askedAt: now, deadline: now.Add(a.Timeout - a.Timeout/10), done: make(chan struct{})}
	s.running = f
	go func(known authStyle) {
		defer close(f.done)
		defer ended()
		f.token, known, f.err = a.Client.fetch(f.deadline, known)
		s.finish(f, known)
	}(s.authStyle)
}

func (s *Source) finish(f *fetch, known authStyle) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running, s.authStyle, s.failure = nil, known, nil
	if f.err != nil {
		// A fault of ours is not remembered. It only puts off early renewals.
		var retryAfter time.Duration
		if errors.As(f.err, &s.failure) {
			s.failure.AskedAt, retryAfter = f.askedAt, s.failure.retryAfter
		}
		s.fetches.begin(time.Now(), retryAfter)
		return
	}
	if s.token != nil {
		f.token.Former = s.token.Value
	}
	s.token, s.refused, s.fetches = f.token, false, pause{}
	if s.resized != nil {
		s.resized(len(f.token.Value) + len(f.token.Former))
	}
}
