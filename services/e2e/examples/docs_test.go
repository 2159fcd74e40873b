//go:build examples

package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listings are a link to a file, and the code block after it.
var listings = regexp.MustCompile("(?s)\\]\\(\\.\\./\\.\\./(examples/[^)]+)\\)\n\n```\\w+\n(.*?)```")

func TestTheDocsShowTheProgramsAsTheyAre(t *testing.T) {
	page, err := os.ReadFile(root + "docs/integrate/examples.md")
	require.NoError(t, err)
	shown := map[string]string{}
	for _, listing := range listings.FindAllStringSubmatch(string(page), -1) {
		shown[root+listing[1]] = listing[2]
	}
	files, err := filepath.Glob(root + "examples/*/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		// The queues' consumers are embedded in the partners' page.
		if strings.HasSuffix(file, "requirements.txt") || strings.Contains(file, "/queues/") {
			continue
		}
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, string(source), shown[file], file)
		delete(shown, file)
	}
	assert.Empty(t, shown, "these files do not exist")
}
