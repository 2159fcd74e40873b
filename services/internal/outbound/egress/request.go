package egress

import (
	"context"
	"crypto/tls"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// socketsPerRequest is how many sockets a request can protect from eviction: the two queries of a lookup, or the two latest
// of its racing dials.
const socketsPerRequest = 2

// Request follows one HTTP request through the guard. It keeps the request's
// sockets from being evicted, and knows whether a failure was our own.
type Request struct {
	// NewConnection sends the request on a connection of its own, after a new lookup.
	NewConnection bool
	// AfterFailure first checks that the open connections still go where the name points.
	AfterFailure bool
	// AllowedNetworksOnly keeps a request without TLS inside the allowed networks, unless HTTP is allowed everywhere.
	AllowedNetworksOnly bool
	// Identity is nil for an endpoint without TLS settings of its own.
	Identity *Identity

	deadline  time.Time
	bodyBytes int
	// upload is nil for a body that is sent in one write.
	upload           *upload
	certificateAsked atomic.Bool

	mu sync.Mutex
	// conn is the connection that the transport chose. Until there is one, dials holds the request's sockets, oldest first.
	conn   *socket
	dials  []*socket
	lookup *lookup
	// secure is the TLS on conn, if it has any.
	secure *tls.Conn
	// pool is in use until the request ends, or moves to another.
	pool   *pool
	sentAt time.Time
	ended  bool
}

type requestKey struct{}

// Track returns the context for a request that times out at deadline. The deadline travels as a value, because net/http
// strips the deadline and cancellation from a dial's context. The caller must call GetConn, GotConn and End, and
// install the hook that WroteRequest returns.
func Track(ctx context.Context, deadline time.Time, bodyBytes int) (context.Context, *Request) {
	r := &Request{deadline: deadline, bodyBytes: bodyBytes}
	if bodyBytes > maxSmallBodyBytes {
		r.upload = new(upload)
	}
	return context.WithValue(ctx, requestKey{}, r), r
}

func requestOf(ctx context.Context) *Request {
	r, _ := ctx.Value(requestKey{}).(*Request)
	return r
}

// GetConn is called from the httptrace hook of that name. It releases the request's previous connection, so that an eviction
// of that one is not blamed for a failure of the next.
func (r *Request) GetConn() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn != nil {
		r.releaseAll()
	}
}

// GotConn is called from the httptrace hook of that name, and protects conn from eviction. If conn came from the pool, the
// request's own dial continues in order to fill the pool, and may be evicted.
func (r *Request) GotConn(info httptrace.GotConnInfo) {
	r.upload.begin(r.deadline)
	conn := info.Conn
	http1, isHTTP1 := conn.(*http1Conn)
	if isHTTP1 {
		conn = http1.Conn
	}
	secure, isSecure := conn.(*tls.Conn)
	if isSecure {
		conn = secure.NetConn()
	}
	s, ok := conn.(*socket)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !ok || r.ended {
		return
	}
	s.hold(r.bodyBytes)
	s.renegotiations.reset()
	r.releaseAll()
	r.conn, r.secure, r.lookup, r.sentAt = s, secure, nil, time.Now()
	// Silence on a new HTTP/1 connection only means that the receiver is slow.
	if info.Reused || !isHTTP1 {
		s.silence.begin(r.sentAt)
		s.pool.Load().silence.begin(r.sentAt)
	}
}

// End releases the request's sockets. Call it once the response has been read, or the request has failed.
func (r *Request) End() {
	r.upload.end(httptrace.WroteRequestInfo{})
	defer r.use(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.releaseAll()
	r.ended = true
}

// use moves the request to a pool that it has acquired, and releases the previous one.
func (r *Request) use(next *pool) {
	r.mu.Lock()
	previous := r.pool
	r.pool = next
	r.mu.Unlock()
	if previous != nil {
		previous.release()
	}
}

// metSilence reports whether nothing has arrived since the request was sent, on its connection or in its whole pool. Under
// HTTP/1 only the pool counts, because the connection is closed with the request.
func (r *Request) metSilence() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.conn != nil && (r.pool.silence.beganBy(r.sentAt) || r.conn.http2 && r.conn.silence.beganBy(r.sentAt))
}

// Evicted reports whether the request's connection was evicted just before the request got it. In that case nothing was sent
// on it.
func (r *Request) Evicted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.conn != nil && r.conn.evicted.Load()
}

// CertificateAsked reports whether the server asked for a client certificate on a connection that was dialled for the request.
func (r *Request) CertificateAsked() bool { return r.certificateAsked.Load() }

// Fault diagnoses a request that got no response. It returns an error if the cause was ours: one that wraps [ErrResolver],
// or one that satisfies [IsExhaustion].
func (r *Request) Fault() error {
	r.mu.Lock()
	awaited := r.lookup
	r.mu.Unlock()
	switch {
	case awaited != nil:
		return awaited.fault()
	case r.Evicted():
		return errNoFiles
	}
	return nil
}

// setLookup records the lookup that the request waits for, unless it already has a connection.
func (r *Request) setLookup(l *lookup) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn == nil {
		r.lookup = l
	}
}

// holdDial protects a new socket from eviction, releasing the oldest if the request is at its limit. It does nothing once
// the request has a connection or has ended.
func (r *Request) holdDial(s *socket) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended || r.conn != nil {
		return
	}
	r.dials = slices.DeleteFunc(r.dials, func(s *socket) bool { return s.closed.Load() })
	if len(r.dials) == socketsPerRequest {
		r.dials[0].release()
		r.dials = r.dials[1:]
	}
	s.hold(0)
	r.dials = append(r.dials, s)
}

func (r *Request) releaseAll() {
	for _, s := range r.dials {
		s.release()
	}
	if r.conn != nil {
		r.conn.release()
	}
	r.conn, r.secure, r.dials = nil, nil, nil
}
