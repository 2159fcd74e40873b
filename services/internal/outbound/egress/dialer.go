package egress

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
)

// Target is a server that speaks another protocol than HTTP.
type Target struct {
	// Address is host:port.
	Address string
	// Plaintext leaves TLS out. It is allowed only where a new http:// URL would be.
	Plaintext bool
	// Identity is nil for an endpoint without TLS settings.
	Identity *Identity
}

// Conn is a connection from [Guard.Dial]. The guard may close it while no [Request] holds it.
type Conn struct {
	net.Conn
	socket *socket
}

// Dial connects under the rules that HTTP requests have: checked addresses, the socket limit and the proxy. ctx must come from
// [Track]. Its request lets go of the connection that it had, and holds the new one.
func (g *Guard) Dial(ctx context.Context, to Target) (*Conn, error) {
	if to.Plaintext && g.httpsOnly {
		return nil, ErrPlainHTTP
	}
	host, port, err := net.SplitHostPort(to.Address)
	if err != nil {
		return nil, err
	}
	r := requestOf(ctx)
	r.GetConn()
	s, err := g.connect(ctx, origin{host: host, port: port, secure: !to.Plaintext, allowedNetworksOnly: to.Plaintext && !g.allowHTTP})
	if err != nil {
		return nil, err
	}
	c := &Conn{Conn: s, socket: s}
	if !r.Hold(c) {
		return nil, errEvicted
	}
	if to.Plaintext {
		return c, nil
	}
	secure := tls.Client(s, g.tlsConfig(host, to.Identity))
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("%w: %w", ErrHandshake, err)
	}
	s.setTLS(secure.ConnectionState(), to.Identity)
	c.Conn = secure
	return c, nil
}

// Hold protects c from eviction in place of the request's previous connection. It returns false if c is closed already.
func (r *Request) Hold(c *Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := c.socket
	if s.hold(0); r.ended || s.evicted.Load() || s.closed.Load() {
		s.release()
		return false
	}
	r.releaseAll()
	r.conn, r.lookup = s, nil
	return true
}

// Bytes is the memory that the connection takes while it is idle.
func (c *Conn) Bytes() int { return c.socket.bytes }

// Close never waits for the peer, as closing a TLS connection can.
func (c *Conn) Close() error { return c.socket.Close() }

// Abort is Close, and also drops what the kernel has yet to send, which it would go on sending for minutes.
func (c *Conn) Abort() {
	if tcp, ok := c.socket.Conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = c.Close()
}
