//go:build !integration

package compat_test

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryReleasesDevFolderOpensWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was witness) {
		archive, err := zip.OpenReader(f.path("dev.zip"))
		require.NoError(t, err)
		defer archive.Close()
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, archive))
		checkWhole(t, f.open(t, folder), was)
	})
}
