package e2e_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlocks    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	markdownLinks = regexp.MustCompile(`\]\(([^)\s:]+)\)`)
	headings      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchors  = regexp.MustCompile(`[^\w -]`)
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	prose := func(path string) string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return codeBlocks.ReplaceAllString(string(content), "")
	}
	pages := []string{"../../README.md", "../../CHANGELOG.md", "../../sdk/typescript/README.md", "../../sdk/python/README.md"}
	require.NoError(t, filepath.WalkDir("../../docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	}))
	require.Greater(t, len(pages), 2)

	for _, page := range pages {
		for _, link := range markdownLinks.FindAllStringSubmatch(prose(page), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); !assert.NoError(t, err, page) || anchor == "" {
				continue
			}
			var anchors []string
			for _, heading := range headings.FindAllStringSubmatch(prose(target), -1) {
				anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, anchor, "%s links to %s", page, link[1])
		}
	}
}
