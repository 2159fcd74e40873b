package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// slowLookup is when a lookup has the resolver probed. By the time that the
	// lookup fails, a resolver that lost its queries may be back.
	slowLookup = time.Second
	// outageMemory is how long before a lookup an outage still explains its silence:
	// the resolver may have stayed down after the last probe that found it so.
	outageMemory = 10 * time.Second
)

// lookup is one name's, watched as it uses its sockets: a net.DNSError keeps only the
// text of its cause, which would make our own faults look like the partner's DNS failure.
type lookup struct {
	question
	resolver *systemResolver
	began    time.Time
	cancel   context.CancelFunc
	// The resolver's lock guards waiters.
	waiters int

	queries, answered, refused atomic.Int32
	shortage                   atomic.Pointer[error]

	// done is closed when addresses and err are set.
	done      chan struct{}
	addresses []netip.Addr
	err       error
}

func (l *lookup) run(ctx context.Context) {
	defer close(l.done)
	slow := time.AfterFunc(slowLookup, func() { _ = l.resolver.probe.check(l.began) })
	defer slow.Stop()

	resolver := net.Resolver{PreferGo: true, Dial: l.open}
	l.addresses, l.err = resolver.LookupNetIP(ctx, l.network, l.host)
	if shortage := l.shortage.Load(); l.err != nil && shortage != nil {
		l.err = fmt.Errorf("look up %s: %w", l.host, *shortage)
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

// fault returns an error if the lookup failed, or still hangs, for a fault of ours.
// Its own queries are the best evidence, since a probe comes later. Only silence needs one.
func (l *lookup) fault() error {
	if l.ended() && !errors.Is(l.err, context.Canceled) {
		switch dns, failed := errors.AsType[*net.DNSError](l.err); {
		case !failed:
			return l.err
		case dns.IsNotFound, l.answered.Load() == l.queries.Load():
			return nil
		case l.refused.Load() == l.queries.Load():
			return fmt.Errorf("%w: %s", ErrResolver, dns.Err)
		}
	}
	return l.resolver.probe.check(l.began.Add(-outageMemory))
}

// open opens the socket for one query.
func (l *lookup) open(ctx context.Context, network, server string) (net.Conn, error) {
	l.queries.Add(1)
	r := l.resolver
	conn, err := r.sockets.open(ctx, func(ctx context.Context) (net.Conn, error) { return r.dial(ctx, network, r.choose(server)) })
	if err != nil {
		l.noteFailure(err)
		return nil, err
	}
	// Go would wait out a query that nobody wants any more, with its socket open.
	context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	q := &query{Conn: conn, lookup: l}
	if packets, ok := conn.Conn.(net.PacketConn); ok {
		return packetQuery{q, packets}, nil
	}
	return q, nil
}

// noteFailure takes the error, if any, that ends a query.
func (l *lookup) noteFailure(err error) {
	switch {
	case IsExhaustion(err):
		l.shortage.Store(&err)
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		l.refused.Add(1)
	}
}

// query is a socket to the resolver, on which any response is a sign of life.
type query struct {
	net.Conn
	lookup   *lookup
	answered bool
}

func (q *query) Write(data []byte) (int, error) {
	n, err := q.Conn.Write(data)
	q.lookup.noteFailure(err)
	return n, err
}

func (q *query) Read(buffer []byte) (int, error) {
	n, err := q.Conn.Read(buffer)
	if n > 0 && !q.answered {
		q.answered = true
		q.lookup.answered.Add(1)
		q.lookup.resolver.probe.responses.Add(1)
	}
	q.lookup.noteFailure(err)
	return n, err
}

// packetQuery is a net.PacketConn, by which Go tells UDP from TCP.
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
