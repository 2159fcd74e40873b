// Package debeziumtest gives tests the recipes of docs/integrate/debezium.md, so that they run what users paste.
package debeziumtest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var codeBlocks = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// Recipe returns the page's first code block of that language that has the text. root is the path to the repository.
func Recipe(t *testing.T, root, language, text string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(root, "docs/integrate/debezium.md"))
	require.NoError(t, err)
	for _, block := range codeBlocks.FindAllStringSubmatch(string(page), -1) {
		if block[1] == language && strings.Contains(block[2], text) {
			return block[2]
		}
	}
	require.FailNow(t, "the page has no such recipe", "%s with %s", language, text)
	return ""
}
