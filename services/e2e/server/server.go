//go:build linux

// Package server runs a backend for a test that needs one of its own.
package server

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// Process is a backend, which can be crashed and started again.
type Process struct {
	Folder string
	Args   []string
	User   *syscall.Credential

	t *testing.T
	// ready is what it prints once it serves.
	ready string
	// killSignal ends it without a clean shutdown.
	killSignal syscall.Signal

	process *os.Process
	exited  chan struct{}
}

func (s *Process) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir = s.Folder
	// Pdeathsig kills the server if the test binary dies, because a run that times out skips its cleanups.
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.User, Pdeathsig: s.killSignal}
	return command
}

// Prepare runs a program that sets up the server's folder.
func (s *Process) Prepare(args ...string) {
	output, err := s.command(args...).CombinedOutput()
	require.NoError(s.t, err, "%s", output)
}

func (s *Process) Start() {
	output, err := os.Create(filepath.Join(s.Folder, "output"))
	require.NoError(s.t, err)
	defer output.Close()
	command, exited := s.command(s.Args...), make(chan struct{})
	command.Stdout, command.Stderr = output, output
	require.NoError(s.t, command.Start())
	s.process, s.exited = command.Process, exited
	go func() {
		_ = command.Wait() // It only ever ends by a signal.
		close(exited)
	}()
}

// Await waits until the server is ready. Like a supervisor, it restarts a server that exits while starting, which a
// broker can do after a crash.
func (s *Process) Await() {
	restarts := 0
	rig.Until(s.t, s.Args[0]+" to start", func() (string, bool) {
		output, err := os.ReadFile(filepath.Join(s.Folder, "output"))
		require.NoError(s.t, err)
		end := string(output[max(len(output)-1900, 0):])
		select {
		case <-s.exited:
			cause := end
			if at := bytes.LastIndex(output, []byte(" ERROR ")); at >= 0 {
				cause = fmt.Sprintf("%.2000s", output[at:])
			}
			restarts++
			require.LessOrEqual(s.t, restarts, 2, "%s keeps ending at its start: %s", s.Args[0], cause)
			s.t.Logf("%s ended at its start, and is started again: %s", s.Args[0], cause)
			s.Start()
			return end, false
		default:
		}
		return end, strings.Contains(string(output), s.ready)
	})
}

func (s *Process) Crash() {
	if s.process != nil {
		_ = s.process.Signal(s.killSignal) // It may have ended already.
		<-s.exited
	}
}

// New makes the folder. The process is killed and the folder removed when the test ends.
func New(t *testing.T, ready string, killSignal syscall.Signal) *Process {
	// Not t.TempDir, whose parent another user cannot enter.
	folder, err := os.MkdirTemp("", "hookferry-server")
	require.NoError(t, err)
	s := &Process{t: t, Folder: folder, ready: ready, killSignal: killSignal}
	t.Cleanup(func() {
		s.Crash()
		require.NoError(t, os.RemoveAll(folder))
	})
	return s
}

// Run starts a program, and waits until it prints ready.
func Run(t *testing.T, ready string, args ...string) *Process {
	s := New(t, ready, syscall.SIGKILL)
	s.Args = args
	s.Start()
	s.Await()
	return s
}
