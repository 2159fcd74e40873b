//go:build sdk

package sdk

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/sdkgen"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const root = "../../../"

var update = flag.Bool("update", false, "write the generated files in sdk/, instead of comparing them")

func TestMain(m *testing.M) { rig.Main(m) }

func TestGeneratedCodeIsCurrent(t *testing.T) {
	t.Parallel()
	files, err := sdkgen.Generate([]byte(rig.Start(t).Call(t, "GET /openapi.json", "").Body))
	require.NoError(t, err)
	for name, content := range files {
		if *update {
			require.NoError(t, os.WriteFile(root+"sdk/"+name, []byte(content), 0o644))
		}
		if read(t, root+"sdk/"+name) != content {
			assert.Fail(t, "sdk/"+name+" is not current: run make generate")
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
