package egress

import (
	"context"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// defaultDialTimeout bounds a dial whose request is not tracked.
	defaultDialTimeout = time.Minute
	// dialGrace lets a request time out before its dial does.
	dialGrace = time.Second
	// idleTimeout is under the minute after which load balancers commonly drop a connection.
	idleTimeout = 50 * time.Second
)

// speaksHTTP1Error takes a request and its dial back from net/http, once a handshake has found a server without HTTP/2.
type speaksHTTP1Error struct{ waiter *waiter }

func (speaksHTTP1Error) Error() string { return "the server speaks HTTP/1" }

// pool holds the connections to one origin. net/http cannot be told to stop using a connection without cutting its requests
// off, so each pool has an http.Transport of its own, and is retired as a whole.
type pool struct {
	transport *Transport
	origin    origin
	identity  *Identity
	http1     http1Pool
	// http2 is nil without TLS. It has the requests until a handshake sets hasHTTP1, and closes foundHTTP1.
	http2      *http.Transport
	hasHTTP1   atomic.Bool
	foundHTTP1 chan struct{}
	silence    silence
	check      addressCheck

	// The transport's lock guards the rest.
	requests int
	sockets  map[*socket]bool
}

// newPool leaves Proxy unset, because the guard would then see only the proxy's address. The guard opens its own tunnels
// instead.
func newPool(t *Transport, to origin, id *Identity, now time.Time) *pool {
	p := &pool{transport: t, origin: to, sockets: map[*socket]bool{}}
	p.check.startedAt, p.http1.dial = now, p.dialHTTP1
	if !to.secure {
		return p
	}
	p.identity, p.foundHTTP1 = id, make(chan struct{})
	p.http2 = &http.Transport{
		// The transport has one handshake timeout for all requests, and each profile has its own.
		DialTLSContext:         p.dialHTTP2,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: 2 * maxHeadBytes,
		// Only the start of a response is read, so compressing it gains nothing.
		DisableCompression: true,
		ForceAttemptHTTP2:  true,
		HTTP2: &http.HTTP2Config{
			// Pings find a connection that died while it was idle.
			SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second,
			// A connection keeps a buffer as large as the largest frame that it has read.
			MaxReadFrameSize: 16 << 10,
		},
	}
	return p
}

func (p *pool) roundTrip(request *http.Request, r *Request) (*http.Response, error) {
	if p.http2 != nil && !p.hasHTTP1.Load() {
		return p.roundTripHTTP2(request, r)
	}
	return p.http1.roundTrip(request, r, nil)
}

type http2Result struct {
	conn net.Conn
	err  error
}

// dialHTTP2 returns as soon as any dial finds HTTP/1. Its request can then take a connection that comes free, of which net/http
// knows nothing.
func (p *pool) dialHTTP2(ctx context.Context, _, _ string) (net.Conn, error) {
	w, results := newWaiter(), make(chan http2Result)
	go p.dialEither(context.WithoutCancel(ctx), w, results)
	select {
	case result := <-results:
		return result.conn, result.err
	case <-p.foundHTTP1:
		return nil, speaksHTTP1Error{w}
	}
}

// dialEither gives its result to net/http, or to the HTTP/1 pool once that has the requests.
func (p *pool) dialEither(ctx context.Context, w *waiter, forHTTP2 chan<- http2Result) {
	conn, s, err := p.dial(ctx, !p.transport.quirks.has(p.origin, http1Only))
	if err == nil && !s.http2 {
		p.http1.endDial(w, newHTTP1Client(conn, s, &p.http1, requestOf(ctx)), nil)
		if !p.hasHTTP1.Swap(true) {
			close(p.foundHTTP1)
		}
		return
	}
	select {
	case forHTTP2 <- http2Result{conn, err}:
	case <-p.foundHTTP1:
		if err != nil {
			p.http1.endDial(w, nil, err)
			return
		}
		// The host's servers differ.
		_ = s.Close()
		p.http1.dialFor(ctx, w)
	}
}

func (p *pool) dialHTTP1(ctx context.Context) (*http1Client, error) {
	conn, s, err := p.dial(ctx, false)
	if err != nil {
		return nil, err
	}
	return newHTTP1Client(conn, s, &p.http1, requestOf(ctx)), nil
}

func (p *pool) dial(ctx context.Context, offerHTTP2 bool) (conn net.Conn, s *socket, err error) {
	g := p.transport.guard
	if g.httpsOnly && !p.origin.secure {
		return nil, nil, ErrPlainHTTP
	}
	ctx, cancel := withDialDeadline(ctx)
	defer cancel()
	if s, err = g.connect(ctx, p.origin); err != nil {
		return nil, nil, err
	}
	if conn = s; p.origin.secure {
		if conn, s, err = p.transport.secure(ctx, s, tlsPeer{p.origin, p.identity, offerHTTP2}); err != nil {
			return nil, nil, err
		}
	}
	p.add(s)
	return conn, s, nil
}

func withDialDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if request := requestOf(ctx); request != nil {
		return context.WithDeadline(ctx, request.deadline.Add(dialGrace))
	}
	return context.WithTimeout(ctx, defaultDialTimeout)
}

func (p *pool) add(s *socket) {
	p.update(func() {
		if s.pool.Store(p); !s.closed.Load() {
			p.sockets[s] = true
		}
	})
}

func (p *pool) remove(s *socket) { p.update(func() { delete(p.sockets, s) }) }

func (p *pool) release() { p.update(func() { p.requests-- }) }

// retire sends new requests to a new pool. This one closes when its last request ends.
func (p *pool) retire() { p.update(p.unlist) }

func (p *pool) unlist() {
	if p.transport.pools[p.origin] == p {
		delete(p.transport.pools, p.origin)
	}
}

// update runs apply under the lock. It then drops a pool that is empty, and closes one that no request can use any more.
func (p *pool) update(apply func()) {
	var unused []*socket
	p.transport.mu.Lock()
	apply()
	if p.requests == 0 && len(p.sockets) == 0 {
		p.unlist()
	} else if p.requests == 0 && p.transport.pools[p.origin] != p {
		unused = slices.Collect(maps.Keys(p.sockets))
		clear(p.sockets)
	}
	p.transport.mu.Unlock()
	for _, s := range unused {
		_ = s.Close()
	}
}

func (p *pool) openSockets() []*socket {
	p.transport.mu.Lock()
	defer p.transport.mu.Unlock()
	return slices.Collect(maps.Keys(p.sockets))
}
