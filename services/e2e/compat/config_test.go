//go:build !integration

package compat_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestEveryReleasesConfigFilesAreValid(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/format-*/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		path, err := filepath.Abs(file)
		require.NoError(t, err)
		result := rig.Command(t, nil, "validate", "--config="+path)
		assert.Zero(t, result.Status, "%s: %s", file, result.Stderr)
	}
}
