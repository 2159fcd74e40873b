package compat_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	root     = "../../.."
	baseline = "testdata/baseline"
)

var update = flag.Bool("update", false, "record additions in each baseline that is not broken")

func TestMain(m *testing.M) { rig.Main(m) }

// checkBaseline requires that every line of a baseline file is in present.
func checkBaseline(t *testing.T, name string, present []string) {
	t.Helper()
	assert.Empty(t, removedLines(t, name, present), "these were released, and are gone or changed")
	updateBaseline(t, name, strings.Join(slices.Compact(slices.Sorted(slices.Values(present))), "\n")+"\n")
}

func removedLines(t *testing.T, name string, present []string) []string {
	t.Helper()
	released := strings.FieldsFunc(string(read(t, filepath.Join(baseline, name))), func(r rune) bool { return r == '\n' })
	return slices.DeleteFunc(released, func(line string) bool { return slices.Contains(present, line) })
}

// updateBaseline rewrites a baseline file under -update, unless the test has failed.
func updateBaseline(t *testing.T, name, content string) {
	t.Helper()
	if *update && !t.Failed() {
		require.NoError(t, os.WriteFile(filepath.Join(baseline, name), []byte(content), 0o644))
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}
