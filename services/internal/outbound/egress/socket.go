package egress

import (
	"container/list"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
)

// The most memory that an idle connection uses, including its goroutines' stacks, as measured with Go 1.26.
const (
	plainBytes = 22 << 10
	tlsBytes   = 36 << 10
	// certificateFactor covers a certificate as it was sent and as it is parsed.
	certificateFactor = 4
	// maxFrameBytes is the largest HTTP/2 frame that net/http writes. A connection keeps a buffer for its largest one.
	maxFrameBytes = 512 << 10
)

var errEvicted = fmt.Errorf("%w: %w", errNoFiles, net.ErrClosed)

// socket is a connection that counts against a socketLimiter, from the start of its dial.
type socket struct {
	net.Conn
	limiter         *socketLimiter
	evicted, closed atomic.Bool

	// address is the receiver's, even through a tunnel.
	address netip.Addr
	// pool is nil until the socket is ready for requests, and for a DNS query.
	pool           atomic.Pointer[pool]
	silence        silence
	renegotiations renegotiations

	// The limiter's lock guards the rest.
	element *list.Element
	holders int
	// successor, if set, is closed to pass this socket's file descriptor to the socket that evicted it.
	successor chan<- struct{}
	// interrupt cancels the dial, or later closes the connection.
	interrupt         func()
	http2             bool
	bytes, frameBytes int
}

// setConn stores the dialled connection. It returns false if the socket was evicted during the dial.
func (s *socket) setConn(conn net.Conn) (kept bool) {
	s.limiter.update(s, func() {
		s.Conn, s.interrupt = conn, func() { _ = s.Close() }
		kept = !s.evicted.Load()
	})
	return kept
}

// setTLS accounts for the memory of a TLS connection, which depends on the server's certificates and on ours.
func (s *socket) setTLS(state tls.ConnectionState, id *Identity) {
	bytes := tlsBytes + id.bytes()
	for _, certificate := range state.PeerCertificates {
		bytes += certificateFactor * len(certificate.Raw)
	}
	s.limiter.update(s, func() { s.bytes, s.http2 = bytes, state.NegotiatedProtocol == "h2" })
}

func (s *socket) hold(bodyBytes int) {
	s.limiter.update(s, func() {
		s.holders++
		if s.http2 {
			s.frameBytes = max(s.frameBytes, min(bodyBytes, maxFrameBytes))
		}
	})
}

func (s *socket) release() {
	s.limiter.update(s, func() {
		if s.holders--; s.element != nil {
			s.limiter.lru.MoveToBack(s.element)
		}
	})
}

func (s *socket) idleBytes() int {
	if s.element == nil || s.holders > 0 {
		return 0
	}
	return s.bytes + s.frameBytes
}

func (s *socket) unlist() {
	if s.element != nil {
		s.limiter.lru.Remove(s.element)
		s.element = nil
	}
}

func (s *socket) Read(buffer []byte) (int, error) {
	n, err := s.Conn.Read(buffer)
	if p := s.pool.Load(); p != nil && n > 0 {
		s.silence.end()
		p.silence.end()
	}
	return n, s.wrapError(err)
}

// Write fails as soon as the socket is evicted. The close comes a little later, and a request written before it would be
// sent twice.
func (s *socket) Write(data []byte) (int, error) {
	if s.evicted.Load() {
		return 0, errEvicted
	}
	p := s.pool.Load()
	if p != nil && p.origin.secure && !s.renegotiations.allow(data) {
		return 0, ErrRenegotiating
	}
	n, err := s.Conn.Write(data)
	// A receiver may respond and hang up without reading the whole request. The write's error would hide that response.
	// The next read finds the hang-up anyway.
	if (errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)) && p != nil {
		return len(data), nil
	}
	return n, s.wrapError(err)
}

// wrapError reports an eviction as such, so that it does not look as if the endpoint hung up.
func (s *socket) wrapError(err error) error {
	if err != nil && s.evicted.Load() {
		return errEvicted
	}
	return err
}

func (s *socket) Close() (err error) {
	if s.closed.Swap(true) {
		return nil
	}
	if s.Conn != nil {
		err = s.Conn.Close()
	}
	s.limiter.remove(s)
	if p := s.pool.Load(); p != nil {
		p.remove(s)
	}
	return err
}
