//go:build compat

package compat_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheRecordsBreakNoReader(t *testing.T) {
	const image = "proto.binpb"
	breaks := func(folder string) string {
		return failureOutput(t, "buf", "breaking", folder, "--against", filepath.Join(baseline, image), "--exclude-imports")
	}
	require.Empty(t, breaks(root+"/proto"))

	changed := t.TempDir()
	require.NoError(t, os.CopyFS(changed, os.DirFS(root+"/proto")))
	event := filepath.Join(changed, "hookferry/v1/event.proto")
	require.NoError(t, os.WriteFile(event, bytes.Replace(read(t, event), []byte("data = 5"), []byte("data = 500"), 1), 0o600))
	require.Contains(t, breaks(changed), `field "5"`, "the check must be able to fail")

	built, err := exec.CommandContext(t.Context(), "buf", "build", root+"/proto", "--exclude-source-info", "--output", "-").Output()
	require.NoError(t, err)
	updateBaseline(t, image, string(built))
}

func TestTheAPIBreaksNoClient(t *testing.T) {
	const name = "openapi.json"
	breaks := func(document string) string {
		return failureOutput(t, "oasdiff", "breaking", "--fail-on", "WARN", "--severity-levels", "testdata/oasdiff-levels.txt",
			filepath.Join(baseline, name), rig.File(t, document))
	}
	served := rig.Send(t, rig.NewRequest(t, rig.Start(t).API, "GET /openapi.json", "")).Body
	require.Empty(t, breaks(served))
	require.Contains(t, breaks(strings.ReplaceAll(served, `"replay_of"`, `"renamed"`)), "replay_of", "the check must be able to fail")

	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(served), "", " "))
	updateBaseline(t, name, indented.String()+"\n")
}

// failureOutput runs a program, and returns its output if it fails and "" if it succeeds.
func failureOutput(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err == nil {
		return ""
	}
	return string(output) + err.Error()
}
