package rig

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// Launch starts one process, for a test that lays out a system by itself. The
// arguments must include --log-format=json.
func Launch(tb testing.TB, args ...string) *Process {
	tb.Helper()
	p := launch(tb, args)
	p.awaitStart()
	return p
}

// Signal is for signals that do not end the process, such as SIGSTOP.
func (p *Process) Signal(signal os.Signal) {
	p.tb.Helper()
	require.NoError(p.tb, p.command.Process.Signal(signal))
}
