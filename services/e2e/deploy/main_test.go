//go:build deploy

package deploy

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	root       = "../../../"
	chart      = root + "deploy/helm/hookferry"
	alertsFile = chart + "/files/alerts.yaml"
)

func TestMain(m *testing.M) { rig.Main(m) }

// run requires a program to succeed, and returns its output.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	require.NoError(t, err, string(output))
	return string(output)
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}
