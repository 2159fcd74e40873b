package rig

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// Background starts a command that runs until it is stopped but has no log to wait for, such as listen.
func Background(tb testing.TB, args ...string) *Process {
	tb.Helper()
	return launch(tb, args)
}

// AwaitOutput returns the first text of the process's output that matches pattern.
func (p *Process) AwaitOutput(pattern string) string {
	p.tb.Helper()
	wanted := regexp.MustCompile(pattern)
	return Until(p.tb, "output that matches "+pattern, func() (string, bool) {
		require.False(p.tb, p.hasExited(), "the process has ended")
		found := wanted.FindString(p.Output())
		return found, found != ""
	})
}
