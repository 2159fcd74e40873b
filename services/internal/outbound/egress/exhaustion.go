package egress

import (
	"context"
	"errors"
	"syscall"
)

var (
	errNoPorts = errors.New("no local port is free")
	errNoFiles = errors.New("all the files for connections to endpoints are in use")
)

// IsExhaustion reports whether err means that this machine ran out of file
// descriptors, ports or buffers, which is no fault of the host being dialled.
func IsExhaustion(err error) bool {
	return errors.Is(err, errNoPorts) || errors.Is(err, errNoFiles) ||
		errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) ||
		errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.ENOMEM)
}

// hasSourceAddress distinguishes the two causes of EADDRNOTAVAIL. Running out of ports is temporary, but IPv6 being disabled
// is not, and a delivery would wait for ever. Connecting a UDP socket picks a source address and sends nothing.
func (g *Guard) hasSourceAddress(ctx context.Context, hostPort string) bool {
	conn, err := g.dial(ctx, "udp", hostPort)
	if err != nil {
		return IsExhaustion(err)
	}
	_ = conn.Close()
	return true
}
