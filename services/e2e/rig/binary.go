// Package rig runs the built binary for tests and benchmarks, and drives it from outside, as users do. With the build
// tag integration, each service is a separate process on real Kafka, Redis and PostgreSQL. Without it, a single dev
// process runs them all.
package rig

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Timeout limits every wait. It is generous, because no test is about speed.
const Timeout = 90 * time.Second

var (
	binary     string
	binaryFlag = flag.String("binary", "", "absolute path of a hookferry binary to run, such as a release's, in place of a fresh build")
)

// Main builds the binary, with the race detector if the tests have it, and runs the tests.
func Main(m *testing.M) {
	flag.Parse()
	if binary = *binaryFlag; binary != "" {
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "hookferry-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "hookferry")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	build := exec.CommandContext(context.Background(), "go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-o", binary,
		"github.com/hookferry/hookferry/services/cmd/hookferry")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the binary: %v\n%s", err, output))
	}
	m.Run()
}

// CommandResult is how a command ended.
type CommandResult struct {
	Status         int
	Stdout, Stderr string
}

// Command runs the binary to its end.
func Command(tb testing.TB, stdin io.Reader, args ...string) CommandResult {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := newCommand(ctx, args)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = tb.TempDir(), stdin, &stdout, &stderr
	_ = command.Run() // The caller checks the exit status.
	require.NoError(tb, ctx.Err(), "the command did not end: %s", &stderr)
	return CommandResult{Status: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

func newCommand(ctx context.Context, args []string) *exec.Cmd {
	command := exec.CommandContext(ctx, binary, args...)
	// A developer's own settings must not reach the binary under test.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "HOOKFERRY_") })
	command.Env = append(command.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return command
}

// File writes content to a temporary file, and returns its path.
func File(tb testing.TB, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "file")
	require.NoError(tb, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Until polls until check reports true, and returns its value. It fails the test after Timeout.
func Until[T any](tb testing.TB, what string, check func() (T, bool)) T {
	tb.Helper()
	deadline := time.Now().Add(Timeout)
	for {
		began := time.Now()
		value, ok := check()
		if ok {
			return value
		}
		if time.Now().After(deadline) {
			require.FailNow(tb, "gave up waiting for "+what, "last seen: %.2000s", fmt.Sprintf("%+v", value))
		}
		// A slow check rests as long as it took, so that polling leaves a loaded backend time for the work that is awaited.
		took := time.Since(began)
		time.Sleep(max(25*time.Millisecond-took, min(took, time.Second)))
	}
}
