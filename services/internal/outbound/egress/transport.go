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
	// defaultDialTimeout bounds a dial whose request is not tracked.
	defaultDialTimeout = time.Minute
	// dialGrace lets a request time out before its dial does.
	dialGrace = time.Second
)

// Transport returns the guard's one transport. Every connection that it makes is checked.
// Make each request under [Track], or its connection counts as idle.
func (g *Guard) Transport() *http.Transport { return g.transport }

// newTransport leaves Proxy unset, because the guard would then see only the proxy's address. The guard opens its own
// tunnels instead.
func (g *Guard) newTransport() *http.Transport {
	return &http.Transport{
		DialContext:    g.dialPlain,
		DialTLSContext: g.dialTLS,
		// Many endpoints can share a host, each with dozens of requests in
		// flight. A smaller pool would close connections only to open them again.
		// The socket limiter sets the real bound, since these do not close HTTP/2 connections.
		MaxIdleConnsPerHost: maxIdleBytes / plainBytes,
		MaxIdleConns:        maxIdleBytes / plainBytes,
		// Under the minute after which load balancers commonly drop a connection.
		IdleConnTimeout:        50 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		// Only the start of a response is read, so compressing it gains nothing.
		DisableCompression: true,
		ForceAttemptHTTP2:  true,
		HTTP2: &http.HTTP2Config{
			// All requests to a host share an HTTP/2 connection. Without pings, one
			// that died silently would time them all out until TCP gave up.
			SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second,
			// A connection keeps a buffer as large as the largest frame that it has read.
			MaxReadFrameSize: 16 << 10,
		},
	}
}

func withDialDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if request := requestOf(ctx); request != nil {
		return context.WithDeadline(ctx, request.deadline.Add(dialGrace))
	}
	return context.WithTimeout(ctx, defaultDialTimeout)
}

func (g *Guard) dialPlain(ctx context.Context, _, hostPort string) (net.Conn, error) {
	if g.httpsOnly {
		return nil, ErrPlainHTTP
	}
	ctx, cancel := withDialDeadline(ctx)
	defer cancel()
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	conn, err := g.connect(ctx, host, port)
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// dialTLS does the handshake itself, because the transport has one handshake timeout for all requests, and each profile has
// its own.
func (g *Guard) dialTLS(ctx context.Context, _, hostPort string) (net.Conn, error) {
	ctx, cancel := withDialDeadline(ctx)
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
	plain.setTLS(conn.ConnectionState())
	return conn, nil
}
