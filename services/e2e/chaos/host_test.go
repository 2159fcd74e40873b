//go:build chaos && linux

package chaos

import (
	"net"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// host is one tenant's server, on a loopback address of its own.
type host struct {
	t       *testing.T
	address string
	handler http.Handler
	server  *http.Server
	// broken makes the host respond with 502.
	broken atomic.Bool
}

func startHost(t *testing.T, ip string, handler http.Handler) *host {
	h := &host{t: t, address: ip + ":0", handler: handler}
	h.listen()
	t.Cleanup(func() { _ = h.server.Close() })
	return h
}

func (h *host) listen() {
	listener, err := new(net.ListenConfig).Listen(h.t.Context(), "tcp", h.address)
	require.NoError(h.t, err)
	server := &http.Server{Handler: h.handler}
	h.address, h.server = listener.Addr().String(), server
	go func() { _ = server.Serve(listener) }()
}

// refuse refuses connections until listen is called. It finishes the requests in
// progress, so that no duplicate can be blamed on a lost response.
func (h *host) refuse() { assert.NoError(h.t, h.server.Shutdown(h.t.Context())) }
