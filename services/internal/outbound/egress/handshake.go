package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// ErrHandshake marks an error of the TLS handshake. Most have no type of their own.
var ErrHandshake = errors.New("TLS handshake failed")

// slowHandshake is how long a handshake runs alone before one with a small hello starts.
const slowHandshake = 2 * time.Second

// smallHelloCurves leaves out the post-quantum key share, with which a ClientHello takes two packets.
var smallHelloCurves = []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384, tls.CurveP521}

// tlsPeer is whom a handshake is with, and as whom.
type tlsPeer struct {
	origin
	as         *Identity
	offerHTTP2 bool
}

type handshakeResult struct {
	conn   *tls.Conn
	socket *socket
	small  bool
	err    error
}

// secure does the TLS handshake. Some firewalls and load balancers cut or stall a connection whose hello takes two packets, so
// it then tries a small hello on a second socket. It returns the socket that succeeded.
func (t *Transport) secure(ctx context.Context, first *socket, to tlsPeer) (net.Conn, *socket, error) {
	if t.quirks.has(to.origin, smallHello) {
		result := t.handshake(ctx, first, to, true)
		return result.conn, result.socket, result.err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan handshakeResult, 2)
	running := 1
	defer func() { go closeLosers(results, running) }()
	go func() { results <- t.handshake(ctx, first, to, false) }()

	second := time.NewTimer(slowHandshake)
	defer second.Stop()
	var failure error
	for triedSmall := false; running > 0 || !triedSmall; {
		select {
		case <-second.C:
			triedSmall = true
			running++
			go func() { results <- t.redial(ctx, first, to) }()
		case result := <-results:
			running--
			switch {
			case result.err == nil:
				if result.small {
					t.quirks.add(to.origin, smallHello)
				}
				return result.conn, result.socket, nil
			case errors.Is(result.err, ErrHandshake) && !tlsdial.HungUp(result.err):
				// Neither hello would get past this, such as a bad certificate.
				return nil, nil, result.err
			case !result.small:
				if failure = result.err; !triedSmall {
					second.Reset(0)
				}
			}
		}
	}
	return nil, nil, failure
}

func closeLosers(results <-chan handshakeResult, running int) {
	for range running {
		if result := <-results; result.err == nil {
			_ = result.socket.Close()
		}
	}
}

func (t *Transport) redial(ctx context.Context, first *socket, to tlsPeer) handshakeResult {
	dialled := t.guard.dialAddress(ctx, first.address, to.port)
	if dialled.err != nil {
		return handshakeResult{small: true, err: dialled.err}
	}
	return t.handshake(ctx, dialled.conn, to, true)
}

// handshake closes the socket if it fails.
func (t *Transport) handshake(ctx context.Context, s *socket, to tlsPeer, small bool) handshakeResult {
	config := t.guard.tlsConfig(to.host, to.as)
	config.NextProtos = []string{"h2", "http/1.1"}
	// IIS and Apache renegotiate to ask for an optional client certificate. The socket limits how often.
	config.Renegotiation = tls.RenegotiateFreelyAsClient
	if !to.offerHTTP2 {
		config.NextProtos = []string{"http/1.1"}
	}
	if small {
		config.CurvePreferences = smallHelloCurves
	}
	conn := tls.Client(s, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = s.Close()
		return handshakeResult{small: small, err: fmt.Errorf("%w: %w", ErrHandshake, err)}
	}
	s.setTLS(conn.ConnectionState(), to.as)
	return handshakeResult{conn: conn, socket: s, small: small}
}

func (g *Guard) tlsConfig(host string, as *Identity) *tls.Config {
	return &tls.Config{ServerName: host, RootCAs: as.roots(g.rootCAs), GetClientCertificate: as.clientCertificate, MinVersion: tls.VersionTLS12}
}
