package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

const (
	// shortageMemory is how long before a lookup a shortage still explains its
	// failure. Lookups of one name are shared, so it may have joined a doomed one.
	shortageMemory = time.Second
	// slowLookup is when a lookup has the resolver probed. By the time that the
	// lookup fails, a resolver that lost its queries may be back.
	slowLookup = time.Second
	// outageMemory is how long before a lookup an outage still explains its silence:
	// the resolver may have been down a little longer, or the lookup may have joined
	// one whose query was lost. Go waits 5 s for each of two tries.
	outageMemory = 10 * time.Second
)

// systemResolver is Go's resolver, watched as it uses its sockets: a
// net.DNSError keeps only the text of its cause, which would make our own
// faults look like the partner's DNS failure.
type systemResolver struct {
	resolver net.Resolver
	dial     DialFunc
	sockets  *socketLimiter
	// server, if valid, replaces the system's servers.
	server       netip.AddrPort
	probe        *resolverProbe
	lastShortage atomic.Pointer[shortage]
}

type shortage struct {
	at  time.Time
	err error
}

func newSystemResolver(dial DialFunc, sockets *socketLimiter, server netip.AddrPort) *systemResolver {
	r := &systemResolver{dial: dial, sockets: sockets, server: server}
	r.resolver.PreferGo, r.resolver.Dial = true, r.open
	r.probe = &resolverProbe{dial: dial, servers: r.servers}
	return r
}

func (r *systemResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	began, request := time.Now(), requestOf(ctx)
	request.awaitLookup(&lookup{probe: r.probe, since: began.Add(-outageMemory)})
	slow := time.AfterFunc(slowLookup, func() { _ = r.probe.check(began) })
	defer slow.Stop()

	addresses, err := r.resolver.LookupNetIP(ctx, network, host)
	if last := r.lastShortage.Load(); err != nil && last != nil && last.at.After(began.Add(-shortageMemory)) {
		return nil, fmt.Errorf("look up %s: %w", host, last.err)
	}
	switch dns, failed := errors.AsType[*net.DNSError](err); {
	case !failed || dns.IsNotFound:
		request.awaitLookup(nil)
	case !dns.IsTimeout:
		request.awaitLookup(&lookup{probe: r.probe, since: began})
	}
	return addresses, err
}

// open opens the socket for one query.
func (r *systemResolver) open(ctx context.Context, network, server string) (net.Conn, error) {
	conn, err := r.sockets.open(ctx, func(ctx context.Context) (net.Conn, error) { return r.dial(ctx, network, r.choose(server)) })
	if err != nil {
		r.noteShortage(err)
		return nil, err
	}
	// Go would wait out a query that nobody wants any more, with its socket open.
	context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	if packets, ok := conn.Conn.(net.PacketConn); ok {
		return packetQuery{query{conn, r}, packets}, nil
	}
	return query{conn, r}, nil
}

func (r *systemResolver) choose(systemServer string) string {
	if r.server.IsValid() {
		return r.server.String()
	}
	return systemServer
}

func (r *systemResolver) noteShortage(err error) {
	if IsExhaustion(err) {
		r.lastShortage.Store(&shortage{at: time.Now(), err: err})
	}
}

// servers lists those that a lookup would ask. Go does not export its reading
// of resolv.conf, but it tries each server in turn when none can be dialled.
func (r *systemResolver) servers(ctx context.Context) map[dnsServer]bool {
	found := map[dnsServer]bool{}
	lister := net.Resolver{PreferGo: true, Dial: func(_ context.Context, network, server string) (net.Conn, error) {
		found[dnsServer{network, r.choose(server)}] = true
		return nil, errors.ErrUnsupported
	}}
	_, _ = lister.LookupTXT(ctx, probeName)
	return found
}

// query is a socket to the resolver, on which any response is a sign of life.
type query struct {
	net.Conn
	resolver *systemResolver
}

func (q query) Read(buffer []byte) (int, error) {
	n, err := q.Conn.Read(buffer)
	if n > 0 {
		q.resolver.probe.responses.Add(1)
	}
	q.resolver.noteShortage(err)
	return n, err
}

// packetQuery is a net.PacketConn, by which Go tells UDP from TCP.
type packetQuery struct {
	query
	packets net.PacketConn
}

func (q packetQuery) ReadFrom(buffer []byte) (int, net.Addr, error) {
	return q.packets.ReadFrom(buffer)
}

func (q packetQuery) WriteTo(packet []byte, to net.Addr) (int, error) {
	return q.packets.WriteTo(packet, to)
}
