// Package egress opens the connections to partners' URLs. It refuses private addresses (SSRF), limits the open sockets, and
// tells failures of our own resolver or proxy from those of an endpoint.
package egress

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// ErrRefused means that a host has no address that may be dialled. It never includes the resolved address, which would let
// partners map the private network.
var ErrRefused = errors.New("private or reserved address")

// Resolver finds a name's addresses, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// DialFunc opens a connection, as [net.Dialer.DialContext] does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Config configures a Guard. The zero value reaches public addresses only.
type Config struct {
	// AllowNetworks may be dialled although they are private or reserved.
	AllowNetworks []netip.Prefix

	// AllowHTTP accepts new http:// URLs outside AllowNetworks too.
	AllowHTTP bool
	// HTTPSOnly refuses connections without TLS.
	HTTPSOnly bool
	// Proxy, if set, is an HTTP proxy through which every connection is tunnelled.
	Proxy *url.URL
	// RootCAs replace the system's.
	RootCAs *x509.CertPool
	// DNSServer, if set, is asked for endpoints' names in place of the system's servers.
	DNSServer netip.AddrPort
	// OpenFiles is how many files the whole process may have open. Zero means the system's limit. Only tests set it.
	OpenFiles int

	// Resolver and Dial replace the system's, for tests.
	Resolver Resolver
	Dial     DialFunc
}

// Guard decides which addresses may be dialled, and dials them.
type Guard struct {
	rules     *ssrf.Guardian
	resolver  Resolver
	dial      DialFunc
	rootCAs   *x509.CertPool
	networks  []netip.Prefix
	allowHTTP bool
	httpsOnly bool
	proxy     *proxy
	sockets   *socketLimiter
	transport *Transport
}

// New returns a guard with a connection pool of its own.
func New(config Config) *Guard {
	g := &Guard{
		// A prefix never matches an address of the other family.
		rules: ssrf.New(
			ssrf.WithAllowedV4Prefixes(config.AllowNetworks...),
			ssrf.WithAllowedV6Prefixes(config.AllowNetworks...),
		),
		resolver:  config.Resolver,
		dial:      config.Dial,
		rootCAs:   config.RootCAs,
		networks:  config.AllowNetworks,
		allowHTTP: config.AllowHTTP,
		httpsOnly: config.HTTPSOnly,
		sockets:   newSocketLimiter(cmp.Or(config.OpenFiles, openFileLimit())),
	}
	if g.dial == nil {
		g.dial = new(net.Dialer).DialContext
	}
	if g.resolver == nil {
		g.resolver = newSystemResolver(g.dial, g.sockets, config.DNSServer)
	}
	if config.Proxy != nil {
		g.proxy = &proxy{url: config.Proxy, dial: g.dial}
	}
	g.transport = newTransport(g)
	return g
}

// MaxConnections is how many requests may be in flight without running out of sockets, whatever their endpoints do. A
// further request may fail with an error that satisfies [IsExhaustion].
func (g *Guard) MaxConnections() int { return g.sockets.capacity / socketsPerRequest }

// CheckHost rejects a host that could never be dialled, without using the network. It is only an early check: every dial
// also checks the addresses that the name resolves to.
func (g *Guard) CheckHost(host string) error {
	known := knownAddresses(host)
	if len(known) == 0 || slices.ContainsFunc(known, g.allows) {
		return nil
	}
	return fmt.Errorf("%s is a %w: use a public one, or have the operator allow it with --allow-networks", host, ErrRefused)
}

// allowedAddresses resolves host and returns the addresses that may be dialled. The caller dials exactly these, with no
// second lookup, which defeats DNS rebinding.
func (g *Guard) allowedAddresses(ctx context.Context, host string, allows func(netip.Addr) bool) ([]netip.Addr, error) {
	addresses := knownAddresses(host)
	if len(addresses) == 0 {
		var err error
		if addresses, err = g.resolver.LookupNetIP(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	var allowed []netip.Addr
	for _, address := range addresses {
		if allows(address) {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 {
		return nil, fmt.Errorf("%s: %w", host, ErrRefused)
	}
	return allowed, nil
}

// allows checks the plain form of an address, because no prefix matches one that is IPv4-mapped or has a zone.
func (g *Guard) allows(address netip.Addr) bool {
	return address.IsValid() && g.rules.SafeAddr(address.Unmap().WithZone("")) == nil
}

// knownAddresses returns the addresses of a host that needs no lookup: a
// literal, or a localhost name (RFC 6761).
func knownAddresses(host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	name := strings.ToLower(strings.TrimSuffix(host, "."))
	if name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}
