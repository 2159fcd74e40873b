package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// slowLookup is how long a lookup runs before the resolver is probed. Probing only after the lookup fails could miss an
	// outage that has ended by then.
	slowLookup = time.Second
	// outageWindow is how far back a failed probe still explains a lookup that got no response. The resolver may have stayed
	// down after that probe.
	outageWindow = 10 * time.Second
)

// lookup resolves one name, and records what happens on its sockets. A net.DNSError keeps only the text of its cause, so our
// own faults would otherwise look like the partner's DNS failure.
type lookup struct {
	question
	resolver  *systemResolver
	startedAt time.Time
	cancel    context.CancelFunc
	// The resolver's lock guards waiters.
	waiters int

	queries, responded, refused atomic.Int32
	exhaustion                  atomic.Pointer[error]
	// asked holds the addresses of the servers that were queried.
	asked sync.Map

	// done is closed when addresses and err are set.
	done      chan struct{}
	addresses []netip.Addr
	err       error
}

func (l *lookup) run(ctx context.Context) {
	defer close(l.done)
	slow := time.AfterFunc(slowLookup, func() { _ = l.resolver.probe.check(l.startedAt) })
	defer slow.Stop()

	resolver := net.Resolver{PreferGo: true, Dial: l.open}
	l.addresses, l.err = resolver.LookupNetIP(ctx, l.network, l.host)
	// If the resolver came back midway, only the query for IPv6 may have got through. Go reports that as "no such host".
	if l.err != nil && l.refused.Load() > 0 && l.responded.Load() > 0 {
		l.addresses, l.err = resolver.LookupNetIP(ctx, l.network, l.host)
	}
	if l.err == nil && l.responded.Load() > 0 {
		l.resolver.probe.resolved.Store(new(l.host))
	}
	if exhaustion := l.exhaustion.Load(); l.err != nil && exhaustion != nil {
		l.err = fmt.Errorf("look up %s: %w", l.host, *exhaustion)
	}
}

func (l *lookup) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// fault returns an error if the lookup failed, or still hangs, through a fault of ours. The lookup's own queries are the
// best evidence, so it probes the resolver only if they got no response.
func (l *lookup) fault() error {
	if l.ended() && !errors.Is(l.err, context.Canceled) {
		switch dns, failed := errors.AsType[*net.DNSError](l.err); {
		case !failed:
			return l.err
		case dns.IsNotFound, l.responded.Load() == l.queries.Load():
			return nil
		case l.refused.Load() == l.queries.Load():
			return fmt.Errorf("%w: %s", ErrResolver, dns.Err)
		}
	}
	if err := l.resolver.probe.check(l.startedAt.Add(-outageWindow)); err != nil {
		return err
	}
	if l.askedOnlyDeadServers() {
		return fmt.Errorf("%w: the server that was asked is down, and another will be used", ErrResolver)
	}
	return nil
}

// askedOnlyDeadServers reports whether the request's time ran out before Go turned to a server that works.
func (l *lookup) askedOnlyDeadServers() (dead bool) {
	for server := range l.asked.Range {
		if dead = l.resolver.probe.health.awaitDown(server.(string)); !dead {
			break
		}
	}
	return dead
}

// open opens the socket for one query.
func (l *lookup) open(ctx context.Context, network, server string) (net.Conn, error) {
	l.queries.Add(1)
	r := l.resolver
	server = r.chooseLive(server)
	l.asked.Store(server, true)
	conn, err := r.sockets.open(ctx, func(ctx context.Context) (net.Conn, error) { return r.dial(ctx, network, server) })
	if err != nil {
		l.recordError(err)
		return nil, err
	}
	// Without this, Go keeps a cancelled query's socket open until the query times out.
	context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	q := &query{Conn: conn, lookup: l, server: server}
	if packets, ok := conn.Conn.(net.PacketConn); ok {
		return packetQuery{q, packets}, nil
	}
	return q, nil
}

// recordError classifies the error, if any, that ended a query.
func (l *lookup) recordError(err error) {
	switch {
	case IsExhaustion(err):
		l.exhaustion.Store(&err)
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		l.refused.Add(1)
	}
}

// query is a socket to the resolver. Any response on it shows that the resolver is up.
type query struct {
	net.Conn
	lookup    *lookup
	server    string
	responded bool
}

func (q *query) Write(data []byte) (int, error) {
	n, err := q.Conn.Write(data)
	q.lookup.recordError(err)
	return n, err
}

func (q *query) Read(buffer []byte) (int, error) {
	n, err := q.Conn.Read(buffer)
	if n > 0 && !q.responded {
		q.responded = true
		q.lookup.responded.Add(1)
		q.lookup.resolver.probe.responses.Add(1)
		q.lookup.resolver.probe.health.responded(q.server)
	}
	q.lookup.recordError(err)
	return n, err
}

// packetQuery implements net.PacketConn, which is how Go's resolver tells UDP from TCP.
type packetQuery struct {
	*query
	packets net.PacketConn
}

func (q packetQuery) ReadFrom(buffer []byte) (int, net.Addr, error) {
	return q.packets.ReadFrom(buffer)
}

func (q packetQuery) WriteTo(packet []byte, to net.Addr) (int, error) {
	return q.packets.WriteTo(packet, to)
}
