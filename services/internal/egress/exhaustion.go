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

var errNoPorts = errors.New("no local port is free")

// IsExhaustion reports whether err means that this machine ran out of file
// descriptors, ports or buffers, which is no fault of the host being dialled.
func IsExhaustion(err error) bool {
	return errors.Is(err, errNoPorts) ||
		errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) ||
		errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.ENOMEM)
}

// hasSourceAddress tells the two meanings of EADDRNOTAVAIL apart: out of ports,
// which passes, and IPv6 turned off, which would be waited out for ever.
// Connecting a UDP socket picks a source address and sends nothing.
func (g *Guard) hasSourceAddress(ctx context.Context, hostPort string) bool {
	conn, err := g.dial(ctx, "udp", hostPort)
	if err != nil {
		return IsExhaustion(err)
	}
	_ = conn.Close()
	return true
}

// shortageMemory is how long before a lookup a shortage still explains its
// failure. Lookups of one name are shared, so it may have joined a doomed one.
const shortageMemory = time.Second

// systemResolver is Go's resolver, watched as it opens its sockets: a
// net.DNSError keeps only the text of its cause, which would make our own
// shortage look like the partner's DNS failure.
type systemResolver struct {
	resolver     net.Resolver
	lastShortage atomic.Pointer[shortage]
}

type shortage struct {
	at  time.Time
	err error
}

func newSystemResolver(dial DialFunc) *systemResolver {
	r := new(systemResolver)
	r.resolver.PreferGo = true
	r.resolver.Dial = func(ctx context.Context, network, server string) (net.Conn, error) {
		conn, err := dial(ctx, network, server)
		if IsExhaustion(err) {
			r.lastShortage.Store(&shortage{at: time.Now(), err: err})
		}
		return conn, err
	}
	return r
}

func (r *systemResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	since := time.Now().Add(-shortageMemory)
	addresses, err := r.resolver.LookupNetIP(ctx, network, host)
	if last := r.lastShortage.Load(); err != nil && last != nil && last.at.After(since) {
		return nil, fmt.Errorf("look up %s: %w", host, last.err)
	}
	return addresses, err
}
