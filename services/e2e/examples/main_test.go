//go:build examples

package examples

import (
	"context"
	"os"
	"os/exec"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const root = "../../../"

func TestMain(m *testing.M) { rig.Main(m) }

// program runs in a folder of examples/, for no longer than the test.
func program(t *testing.T, folder string, args []string, env ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Timeout)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir, command.Env = root+"examples/"+folder, append(os.Environ(), env...)
	return command
}
