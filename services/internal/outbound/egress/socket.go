package egress

import (
	"container/list"
	"crypto/tls"
	"fmt"
	"net"
	"sync/atomic"
)

// What an idle connection keeps in memory, with its goroutines' stacks, as measured with Go 1.26.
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

	// The limiter's lock guards the rest.
	element *list.Element
	holders int
	// successor, if set, is closed to hand this socket's file to the one that evicted it.
	successor chan<- struct{}
	// interrupt cancels the dial, or later closes the connection.
	interrupt         func()
	http2             bool
	bytes, frameBytes int
}

// connected reports false if the socket was evicted during its dial.
func (s *socket) connected(conn net.Conn) (kept bool) {
	s.limiter.change(s, func() {
		s.Conn, s.interrupt = conn, func() { _ = s.Close() }
		kept = !s.evicted.Load()
	})
	return kept
}

// secured accounts for the memory of TLS, in which the server has a say.
func (s *socket) secured(state tls.ConnectionState) {
	bytes := tlsBytes
	for _, certificate := range state.PeerCertificates {
		bytes += certificateFactor * len(certificate.Raw)
	}
	s.limiter.change(s, func() { s.bytes, s.http2 = bytes, state.NegotiatedProtocol == "h2" })
}

func (s *socket) hold(bodyBytes int) {
	s.limiter.change(s, func() {
		s.holders++
		if s.http2 {
			s.frameBytes = max(s.frameBytes, min(bodyBytes, maxFrameBytes))
		}
	})
}

func (s *socket) release() {
	s.limiter.change(s, func() {
		if s.holders--; s.element != nil {
			s.limiter.byUse.MoveToBack(s.element)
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
		s.limiter.byUse.Remove(s.element)
		s.element = nil
	}
}

func (s *socket) Read(buffer []byte) (int, error) {
	n, err := s.Conn.Read(buffer)
	return n, s.explain(err)
}

// Write refuses from the moment of an eviction. The close comes a little
// later, and a request that got out before it would be sent twice.
func (s *socket) Write(data []byte) (int, error) {
	if s.evicted.Load() {
		return 0, errEvicted
	}
	n, err := s.Conn.Write(data)
	return n, s.explain(err)
}

// explain keeps an eviction from looking like the endpoint's hanging up.
func (s *socket) explain(err error) error {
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
	return err
}
