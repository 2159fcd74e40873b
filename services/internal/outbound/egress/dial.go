package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// headStart is how long an address is tried alone before the next one joins
// it, as RFC 8305 recommends.
const headStart = 250 * time.Millisecond

type dialResult struct {
	conn *socket
	err  error
}

// connect returns a connection to the first allowed address of host that
// answers. A silent address delays the next only by its head start, and keeps
// its own chance until the deadline.
func (g *Guard) connect(ctx context.Context, host, port string) (*socket, error) {
	addresses, err := g.allowedAddresses(ctx, host)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results, finished := make(chan dialResult), make(chan struct{})
	defer close(finished)

	var failures []error
	for started := 0; len(failures) < len(addresses); {
		var next <-chan time.Time
		if started < len(addresses) {
			address := addresses[started]
			go func() { offer(g.dialAddress(ctx, address, port), results, finished) }()
			started++
			next = time.After(headStart)
		}
		select {
		case <-next:
		case result := <-results:
			if result.err == nil {
				return result.conn, nil
			}
			failures = append(failures, result.err)
		}
	}
	return nil, mostTelling(failures)
}

// offer hands a result over, or closes its connection if another came first.
func offer(result dialResult, results chan<- dialResult, finished <-chan struct{}) {
	select {
	case results <- result:
	case <-finished:
		if result.err == nil {
			_ = result.conn.Close()
		}
	}
}

func (g *Guard) dialAddress(ctx context.Context, address netip.Addr, port string) dialResult {
	conn, err := g.sockets.open(ctx, func(ctx context.Context) (net.Conn, error) {
		return g.reach(ctx, net.JoinHostPort(address.String(), port))
	})
	return dialResult{conn, err}
}

// reach has one socket open at a time.
func (g *Guard) reach(ctx context.Context, hostPort string) (net.Conn, error) {
	if g.proxy != nil {
		return g.proxy.tunnel(ctx, hostPort)
	}
	conn, err := g.dial(ctx, "tcp", hostPort)
	if errors.Is(err, syscall.EADDRNOTAVAIL) && g.hasSourceAddress(ctx, hostPort) {
		err = errors.Join(errNoPorts, err)
	}
	return conn, err
}

// mostTelling picks the failure to report. Our own comes first, since that
// address might have answered. An address that we have no route to says least.
func mostTelling(failures []error) error {
	if i := slices.IndexFunc(failures, func(err error) bool { return IsExhaustion(err) || errors.Is(err, ErrProxy) }); i >= 0 {
		return failures[i]
	}
	for _, err := range failures {
		if !errors.Is(err, syscall.ENETUNREACH) && !errors.Is(err, syscall.EADDRNOTAVAIL) {
			return err
		}
	}
	return failures[0]
}
