package egress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"
)

// origin identifies the requests that can share connections.
type origin struct {
	host, port                  string
	secure, allowedNetworksOnly bool
	// identity is the key of the requests' Identity.
	identity string
}

// Transport sends requests on connections that the guard has checked. It has a pool for each origin, and replaces the pool
// when the name has moved or the connections have gone silent.
type Transport struct {
	guard  *Guard
	quirks quirks

	mu sync.Mutex
	// pools holds only pools that have a request or a socket, which bounds it.
	pools map[origin]*pool
}

func newTransport(g *Guard) *Transport { return &Transport{guard: g, pools: map[origin]*pool{}} }

// Transport returns the guard's one transport. Make each request under [Track], or its connection counts as idle.
func (g *Guard) Transport() *Transport { return g.transport }

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	r := requestOf(ctx)
	if r == nil {
		r = &Request{deadline: time.Now().Add(defaultDialTimeout)}
		defer r.End()
	}
	p := t.poolFor(ctx, r, t.guard.originOf(request.URL, r))
	response, err := p.roundTrip(request, r)
	switch {
	case err == nil && response.StatusCode/100 == 2:
		r.upload.wait()
	case err == nil:
	case requiresHTTP1(err):
		t.quirks.add(p.origin, http1Only)
		p.retire()
		err = fmt.Errorf("%w: %w", ErrHTTP1Required, err)
	case hasStreamError(err, protocolError):
		// net/http drops a response that has a flawed header. Over HTTP/1 the next one can be repaired.
		t.quirks.add(p.origin, http1Only)
		p.retire()
	case ctx.Err() != nil && r.metSilence():
		p.retire()
	}
	return response, err
}

// poolFor moves r to the pool that it should use.
func (t *Transport) poolFor(ctx context.Context, r *Request, to origin) *pool {
	now := time.Now()
	p := t.acquire(to, r.Identity, r.NewConnection, now)
	if p.silence.beganBy(now.Add(-maxSilence)) || p.hasMoved(ctx, r, now) {
		p.retire()
		p.release()
		p = t.acquire(to, r.Identity, false, now)
	}
	r.use(p)
	return p
}

// acquire returns the origin's pool, or a private one that closes when it is released.
func (t *Transport) acquire(to origin, id *Identity, private bool, now time.Time) *pool {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.pools[to]
	if p == nil || private {
		if p = newPool(t, to, id, now); !private {
			t.pools[to] = p
		}
	}
	p.requests++
	return p
}

// CloseIdleConnections closes every connection, once the requests to its origin have ended. Tests need it to leave no goroutine.
func (t *Transport) CloseIdleConnections() {
	t.mu.Lock()
	pools := slices.Collect(maps.Values(t.pools))
	t.mu.Unlock()
	for _, p := range pools {
		p.retire()
	}
}

func (g *Guard) originOf(u *url.URL, r *Request) origin {
	if u.Scheme == "https" {
		return origin{host: u.Hostname(), port: cmp.Or(u.Port(), "443"), secure: true, identity: r.Identity.key()}
	}
	return origin{host: u.Hostname(), port: cmp.Or(u.Port(), "80"), allowedNetworksOnly: r.AllowedNetworksOnly && !g.allowHTTP}
}

// addressesOf resolves an origin's host to the addresses that may be dialled for it.
func (g *Guard) addressesOf(ctx context.Context, to origin) ([]netip.Addr, error) {
	if !to.allowedNetworksOnly {
		return g.allowedAddresses(ctx, to.host, g.allows)
	}
	addresses, err := g.allowedAddresses(ctx, to.host, g.inAllowedNetworks)
	if errors.Is(err, ErrRefused) {
		err = ErrLeavesNetworks
	}
	return addresses, err
}
