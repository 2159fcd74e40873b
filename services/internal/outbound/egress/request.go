package egress

import (
	"context"
	"crypto/tls"
	"net"
	"slices"
	"sync"
	"time"
)

// socketsPerRequest is how many sockets a request can keep from eviction: the
// two queries of a lookup, or the two latest of its racing dials.
const socketsPerRequest = 2

// Request follows one HTTP request through the guard. It keeps the request's
// sockets from being evicted, and knows whether a failure was our own.
type Request struct {
	deadline  time.Time
	bodyBytes int

	mu sync.Mutex
	// conn is the connection that the transport gave it. Until then it holds dials, oldest first.
	conn   *socket
	dials  []*socket
	lookup *lookup
	ended  bool
}

type requestKey struct{}

// Track returns the context in which to make a request that will be given up at
// deadline. net/http strips the deadline and cancellation from the context of a
// dial, but not its values. The caller must call Seek, Use and End.
func Track(ctx context.Context, deadline time.Time, bodyBytes int) (context.Context, *Request) {
	r := &Request{deadline: deadline, bodyBytes: bodyBytes}
	return context.WithValue(ctx, requestKey{}, r), r
}

func requestOf(ctx context.Context) *Request {
	r, _ := ctx.Value(requestKey{}).(*Request)
	return r
}

// Seek is for httptrace's GetConn. The request is done with any connection
// that it had, so what became of that one does not explain the next.
func (r *Request) Seek() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn != nil {
		r.releaseAll()
	}
}

// Use notes the connection that httptrace's GotConn reports. If that came from the
// pool, the request's own dial goes on for the pool's sake, and may be evicted.
func (r *Request) Use(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	s, ok := conn.(*socket)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !ok || r.ended {
		return
	}
	s.hold(r.bodyBytes)
	r.releaseAll()
	r.conn, r.lookup = s, nil
}

// End says that the response has been read, or that none will be.
func (r *Request) End() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.releaseAll()
	r.ended = true
}

// Evicted reports whether the request's connection was closed to make room, just
// before the request got it. Nothing was sent on it then.
func (r *Request) Evicted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.conn != nil && r.conn.evicted.Load()
}

// Fault is for a request that got no response. It returns an error if the cause
// was ours: one that wraps [ErrResolver], or one for which [IsExhaustion] holds.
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

// awaitLookup notes a lookup, unless the request has a connection and so does not wait for it.
func (r *Request) awaitLookup(l *lookup) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn == nil {
		r.lookup = l
	}
}

// holdDial holds a new socket in place of the oldest, unless the request needs none any more.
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
	r.conn, r.dials = nil, nil
}
