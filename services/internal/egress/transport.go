package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// ErrHandshake marks an error of the TLS handshake. Most have no type of their own.
var ErrHandshake = errors.New("TLS handshake failed")

const (
	// defaultDialTimeout bounds a dial whose request did not use WithDeadline.
	defaultDialTimeout = time.Minute
	// dialGrace lets a request time out before its dial does.
	dialGrace = time.Second
)

// Transport returns the guard's one transport. Every connection that it makes is checked.
func (g *Guard) Transport() *http.Transport { return g.transport }

// newTransport sets no Proxy: the guard would see only the proxy's address. It tunnels by itself.
func (g *Guard) newTransport() *http.Transport {
	return &http.Transport{
		DialContext:    g.dialPlain,
		DialTLSContext: g.dialTLS,
		// Many endpoints can share a host, each with dozens of requests in
		// flight. A smaller pool would close connections only to open them again.
		MaxIdleConnsPerHost: 4096,
		MaxIdleConns:        8192,
		// Under the minute after which load balancers commonly drop a connection.
		IdleConnTimeout:        50 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		// Only the start of an answer is read, so compressing it gains nothing.
		DisableCompression: true,
		ForceAttemptHTTP2:  true,
		// All requests to a host share an HTTP/2 connection. Without pings, one
		// that died silently would time them all out until TCP gave up.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second},
	}
}

type deadlineKey struct{}

// WithDeadline tells the transport when a request will be given up. net/http
// strips the deadline and cancellation from the context of a dial, but not
// its values.
func WithDeadline(ctx context.Context, deadline time.Time) context.Context {
	return context.WithValue(ctx, deadlineKey{}, deadline)
}

func boundDial(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Value(deadlineKey{}).(time.Time); ok {
		return context.WithDeadline(ctx, deadline.Add(dialGrace))
	}
	return context.WithTimeout(ctx, defaultDialTimeout)
}

func (g *Guard) dialPlain(ctx context.Context, _, hostPort string) (net.Conn, error) {
	if g.httpsOnly {
		return nil, ErrPlainHTTP
	}
	ctx, cancel := boundDial(ctx)
	defer cancel()
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	return g.connect(ctx, host, port)
}

// dialTLS shakes hands itself, because the transport has one handshake timeout
// for all requests, and each profile has its own.
func (g *Guard) dialTLS(ctx context.Context, _, hostPort string) (net.Conn, error) {
	ctx, cancel := boundDial(ctx)
	defer cancel()
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	plain, err := g.connect(ctx, host, port)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(plain, &tls.Config{
		ServerName: host,
		RootCAs:    g.rootCAs,
		MinVersion: tls.VersionTLS12,
		NextProtos: []string{"h2", "http/1.1"},
	})
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, fmt.Errorf("%w: %w", ErrHandshake, err)
	}
	return conn, nil
}
