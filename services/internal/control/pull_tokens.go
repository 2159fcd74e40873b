package control

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
)

const (
	// unknownTokenPause is the least time between the refreshes that unknown tokens cause, however many there are.
	unknownTokenPause = 200 * time.Millisecond
	// openedLifetime is how long an endpoint's decrypted secrets are kept without being used.
	openedLifetime = 2 * time.Minute
)

// ErrPullToken does not say which it is, so that nobody learns which endpoints exist.
var ErrPullToken = errors.New("the pull token is wrong or was replaced, or the pull endpoint does not exist")

// Consumer is a caller that has shown a pull endpoint's token.
type Consumer struct {
	Tenant, EndpointID string
	tokenHash          [sha256.Size]byte
}

// Authenticate returns ErrPullToken unless token is that of the pull endpoint.
func (p *Pulls) Authenticate(ctx context.Context, endpointID, token string) (Consumer, error) {
	c := Consumer{EndpointID: endpointID, tokenHash: sha256.Sum256([]byte(token))}
	if token == "" || !ids.Endpoint.Valid(endpointID) {
		return Consumer{}, ErrPullToken
	}
	arrivedAt := time.Now()
	e, err := p.tokens.lookUp(c)
	if errors.Is(err, ErrPullToken) {
		// The endpoint or its token may be newer than the cache.
		background.Sleep(ctx, time.Until(p.tokens.lastBegan.Load().Add(unknownTokenPause)))
		e, err = p.tokens.lookUpAsOf(ctx, c, arrivedAt)
	}
	if err != nil {
		return Consumer{}, err
	}
	c.Tenant = e.Tenant
	return c, nil
}

// pullEndpoint is one revision of a pull endpoint, with its credentials opened.
type pullEndpoint struct {
	*endpoint.Endpoint
	tokenHash [sha256.Size]byte
	signer    *message.Signer
	// usedAt is guarded by pullTokens.mu.
	usedAt time.Time
}

// handsOut reports whether an endpoint's consumers may receive.
func handsOut(e *endpoint.Endpoint) bool { return !e.Paused() && !e.DisabledState.Disabled() }

// pullTokens checks tokens against the endpoint cache, and decrypts each endpoint once for each revision.
type pullTokens struct {
	cache *endpointcache.Cache
	open  func(*endpoint.Endpoint) (credentials.Credentials, error)

	// refreshing guards lastErr, and writes to lastBegan. Both describe the latest refresh.
	refreshing *semaphore.Weighted
	lastBegan  atomic.Pointer[time.Time]
	lastErr    error

	mu     sync.Mutex
	opened map[string]*pullEndpoint
}

func newPullTokens(cache *endpointcache.Cache, open func(*endpoint.Endpoint) (credentials.Credentials, error)) *pullTokens {
	t := &pullTokens{cache: cache, open: open, refreshing: semaphore.NewWeighted(1), opened: map[string]*pullEndpoint{}}
	t.lastBegan.Store(new(time.Time))
	return t
}

// lookUp returns the consumer's endpoint as the cache has it, if the consumer has its token.
func (t *pullTokens) lookUp(c Consumer) (*pullEndpoint, error) {
	e := t.cache.Endpoint(c.EndpointID)
	if e == nil || e.Kind != endpoint.Pull {
		return nil, ErrPullToken
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	opened := t.opened[e.ID]
	if opened == nil || opened.Endpoint != e {
		creds, err := t.open(e)
		if err != nil {
			return nil, err
		}
		signer, err := message.NewSigner(creds)
		if err != nil {
			return nil, err
		}
		opened = &pullEndpoint{Endpoint: e, tokenHash: sha256.Sum256([]byte(creds.PullToken)), signer: signer}
		t.opened[e.ID] = opened
	}
	if opened.usedAt = time.Now(); subtle.ConstantTimeCompare(opened.tokenHash[:], c.tokenHash[:]) != 1 {
		return nil, ErrPullToken
	}
	return opened, nil
}

// lookUpAsOf is lookUp with every change that was made before the given time.
func (t *pullTokens) lookUpAsOf(ctx context.Context, c Consumer, at time.Time) (*pullEndpoint, error) {
	if err := t.refresh(ctx, at); err != nil {
		return nil, err
	}
	return t.lookUp(c)
}

// refresh loads every change that was made before the given time. Callers that wait together share one query.
func (t *pullTokens) refresh(ctx context.Context, before time.Time) error {
	if err := t.refreshing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.refreshing.Release(1)
	if !t.lastBegan.Load().After(before) {
		t.lastBegan.Store(new(time.Now()))
		// Not on the connections of pulls: a sender in this process may be waiting for the same cache.
		ctx, cancel := context.WithTimeout(storage.WithWorkload(context.WithoutCancel(ctx), storage.Authentication, ""), pullTimeout)
		defer cancel()
		t.lastErr = t.cache.Refresh(ctx)
	}
	return t.lastErr
}

func (t *pullTokens) forgetUnused(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.opened, func(_ string, e *pullEndpoint) bool { return now.Sub(e.usedAt) > openedLifetime })
}
