package egress

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sync/singleflight"
)

// ErrResolver means that our own DNS resolver does not answer at all, which is no fault of the endpoint.
var ErrResolver = errors.New("our DNS resolver does not answer")

const (
	// probeName needs no other server (RFC 6761), and no tenant has a say in it.
	probeName = "localhost."
	// probeInterval is the least time between probes, however many lookups fail.
	probeInterval = 200 * time.Millisecond
	// probeQueries is how often a silent server is asked, so that a lost packet is no outage.
	probeQueries = 3
	probeTimeout = 700 * time.Millisecond
)

type dnsServer struct{ network, address string }

// resolverProbe tells a resolver that is down from a partner's name servers
// that are: to a lookup, both can be silence. Its few sockets come from the reserve.
type resolverProbe struct {
	dial    DialFunc
	servers func(context.Context) map[dnsServer]bool
	// responses counts those to ordinary lookups.
	responses atomic.Uint64
	lastDown  atomic.Pointer[time.Time]

	shared singleflight.Group
	// next is when the next probe may start. Only the one under way uses it.
	next time.Time
}

// check fails if the resolver is down, or has been found down since the given time.
// It never trusts an earlier sign of life: the resolver may just have died.
func (p *resolverProbe) check(since time.Time) error {
	if down := p.lastDown.Load(); down != nil && down.After(since) {
		return ErrResolver
	}
	_, err, _ := p.shared.Do("", func() (any, error) { return nil, p.run() })
	return err
}

func (p *resolverProbe) run() error {
	time.Sleep(time.Until(p.next))
	p.next = time.Now().Add(probeInterval)
	responses := p.responses.Load()
	err := p.askAll()
	switch {
	case err == nil, p.responses.Load() != responses:
		return nil
	case IsExhaustion(err):
		return fmt.Errorf("probe the DNS resolver: %w", err)
	}
	p.lastDown.Store(new(time.Now()))
	return fmt.Errorf("%w: %w", ErrResolver, err)
}

// askAll succeeds as soon as any server responds.
func (p *resolverProbe) askAll() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	servers := p.servers(ctx)
	results := make(chan error, len(servers))
	for server := range servers {
		go func() { results <- p.ask(ctx, server) }()
	}
	var failures []error
	for range servers {
		err := <-results
		if err == nil {
			return nil
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// ask takes any response for a sign of life, even a refusal.
func (p *resolverProbe) ask(ctx context.Context, server dnsServer) error {
	dialling, cancel := context.WithTimeout(ctx, probeQueries*probeTimeout)
	defer cancel()
	conn, err := p.dial(dialling, server.network, server.address)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for range probeQueries {
		err = exchange(conn)
		if timeout, ok := errors.AsType[net.Error](err); !ok || !timeout.Timeout() {
			break
		}
	}
	return err
}

// exchange asks without recursion, which a resolver can answer even while
// partners' names tie up all of its queries to other servers.
func exchange(conn net.Conn) error {
	message, err := (&dnsmessage.Message{Questions: []dnsmessage.Question{
		{Name: dnsmessage.MustNewName(probeName), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET},
	}}).Pack()
	if err != nil {
		return err
	}
	if _, udp := conn.(net.PacketConn); !udp {
		message = append(binary.BigEndian.AppendUint16(nil, uint16(len(message))), message...) //nolint:gosec // It has 27 bytes.
	}
	if err := conn.SetDeadline(time.Now().Add(probeTimeout)); err != nil {
		return err
	}
	if _, err := conn.Write(message); err != nil {
		return err
	}
	_, err = conn.Read(make([]byte, 512))
	return err
}
