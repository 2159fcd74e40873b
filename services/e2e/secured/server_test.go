//go:build integration && linux

package secured

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// startServer runs a program in folder until it prints ready. It is killed when the test ends, or by kill.
func startServer(t *testing.T, folder, ready string, args ...string) (kill func()) {
	t.Helper()
	output, err := os.Create(filepath.Join(folder, "output"))
	require.NoError(t, err)
	defer output.Close()
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = folder, output, output
	// A run that times out skips its cleanups.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, command.Start())
	kill = sync.OnceFunc(func() {
		_ = command.Process.Kill() // It may have ended already.
		_ = command.Wait()
	})
	t.Cleanup(kill)
	rig.Until(t, args[0]+" to start", func() (string, bool) {
		written, err := os.ReadFile(output.Name())
		require.NoError(t, err)
		return string(written[max(len(written)-1900, 0):]), strings.Contains(string(written), ready)
	})
	return kill
}

var portsGiven sync.Map

// freeAddress is below the ports of outgoing connections, so none of those takes it first.
func freeAddress(t *testing.T) string {
	return rig.Until(t, "a free port", func() (string, bool) {
		address := fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000))
		if _, given := portsGiven.LoadOrStore(address, true); given {
			return address, false
		}
		// A child that another test forks just now would hold the port until its exec.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		return address, err == nil && listener.Close() == nil
	})
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
