package rig

import (
	"fmt"
	"math/rand/v2"
	"net"
	"runtime"
	"sync"
	"syscall"
	"testing"
)

var portsGiven sync.Map

// FreeAddress returns a loopback address for a server that starts later, or stops and starts again.
// Port 0 will not do for those: the kernel may give that port to any other socket while the server is down.
// So the port is below the kernel's own range, and is free for both TCP and UDP.
func FreeAddress(t *testing.T) string {
	t.Helper()
	return Until(t, "a free port", func() (string, bool) {
		address := fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000))
		if _, given := portsGiven.LoadOrStore(address, true); given {
			return address, false
		}
		// A child that another test forks just now would inherit the socket, and hold the port until its exec.
		// On macOS, Listen takes this lock itself, and taking it twice can deadlock.
		if runtime.GOOS == "linux" {
			syscall.ForkLock.RLock()
			defer syscall.ForkLock.RUnlock()
		}
		tcp, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		if err != nil || tcp.Close() != nil {
			return address, false
		}
		udp, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", address)
		return address, err == nil && udp.Close() == nil
	})
}
