package rig

import (
	"strings"
	"testing"
)

// LaunchWaiting is Launch for a process that cannot become ready yet.
func LaunchWaiting(tb testing.TB, args ...string) *Process {
	tb.Helper()
	return launch(tb, args)
}

// AwaitLog waits until the process has written text.
func (p *Process) AwaitLog(text string) {
	p.tb.Helper()
	Until(p.tb, "the log to say "+text, func() (string, bool) {
		output := p.Output()
		return output[max(len(output)-1500, 0):], strings.Contains(output, text)
	})
}

// AwaitReady returns the system that a process from LaunchWaiting serves.
func (p *Process) AwaitReady() *System {
	p.tb.Helper()
	p.awaitStart()
	return &System{tb: p.tb, Addresses: p.Addresses, Processes: []*Process{p}}
}
