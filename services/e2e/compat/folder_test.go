//go:build !integration

package compat_test

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryReleasesDevFolderIsRestored(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was recording) {
		archive, err := zip.OpenReader(f.path("dev.zip"))
		require.NoError(t, err)
		defer archive.Close()
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, archive))
		checkRestored(t, f.open(t, folder), was)
	})
}
