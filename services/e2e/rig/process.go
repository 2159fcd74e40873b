package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Process is the binary, running dev or serve.
type Process struct {
	Addresses
	tb      testing.TB
	command *exec.Cmd
	output  output
	exited  chan struct{}
	ended   bool
}

// Addresses are where a process listens, as its log gives them.
type Addresses struct {
	API   string   `json:"api"`
	Ops   string   `json:"ops"`
	Kafka []string `json:"kafka"`
}

// launch does not wait for the process to be ready. It is killed when the test ends.
func launch(tb testing.TB, args []string, adjustments ...func(*exec.Cmd)) *Process {
	tb.Helper()
	p := &Process{tb: tb, command: newCommand(context.Background(), args), exited: make(chan struct{})}
	for _, adjust := range adjustments {
		adjust(p.command)
	}
	p.command.Stdout, p.command.Stderr = &p.output, &p.output
	require.NoError(tb, p.command.Start())
	go func() {
		_ = p.command.Wait() // Stop looks at the status.
		close(p.exited)
	}()
	tb.Cleanup(func() {
		if !p.ended && p.hasExited() {
			tb.Errorf("%v ended by itself: %v", args[:2], p.command.ProcessState)
		}
		p.Kill()
		if output := p.Output(); tb.Failed() {
			tb.Logf("the end of the output of %v:\n%s", args[:2], output[max(len(output)-4000, 0):])
		}
	})
	return p
}

func (p *Process) awaitStart() {
	p.tb.Helper()
	Until(p.tb, "the process to start", func() (string, bool) {
		require.False(p.tb, p.hasExited(), "the process ended at its start")
		for line := range strings.Lines(p.Output()) {
			if strings.Contains(line, `"msg":"started"`) {
				return line, json.Unmarshal([]byte(line), &p.Addresses) == nil
			}
		}
		return "", false
	})
}

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Output is all that the process has written.
func (p *Process) Output() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return p.output.written.String()
}

// Stop sends SIGTERM, and requires a clean exit.
func (p *Process) Stop() {
	p.tb.Helper()
	p.ended = true
	require.NoError(p.tb, p.command.Process.Signal(syscall.SIGTERM))
	Until(p.tb, "the process to stop", func() (int, bool) { return p.PID(), p.hasExited() })
	require.Zero(p.tb, p.command.ProcessState.ExitCode())
}

// AwaitExit waits for a process that ends by itself, and returns its exit status.
func (p *Process) AwaitExit() int {
	p.tb.Helper()
	p.ended = true
	Until(p.tb, "the process to end", func() (string, bool) { return p.Output(), p.hasExited() })
	return p.command.ProcessState.ExitCode()
}

// Kill is kill -9.
func (p *Process) Kill() {
	p.ended = true
	_ = p.command.Process.Kill() // It may have ended already.
	<-p.exited
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

type output struct {
	mu      sync.Mutex
	written bytes.Buffer
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.written.Write(text)
}

// Launch starts one process and waits until it is ready, for a test that assembles its own system. The arguments must
// include --log-format=json.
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

// LaunchAsync starts a process without waiting for it to be ready. Follow it with AwaitReady, AwaitLog or AwaitOutput.
func LaunchAsync(tb testing.TB, args ...string) *Process {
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

// AwaitReady returns the system that a process from LaunchAsync serves.
func (p *Process) AwaitReady() *System {
	p.tb.Helper()
	p.awaitStart()
	return &System{tb: p.tb, Addresses: p.Addresses, Processes: []*Process{p}}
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
