//go:build deploy

package deploy

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	declaredMetrics = regexp.MustCompile(`(?:Name: +|NewDesc\()"hookferry_(\w+)"`)
	firstCells      = regexp.MustCompile("(?m)^\\| `[^|]+")
	quotedNames     = regexp.MustCompile("`(\\w+)[`{]")
)

// The test reads the source, because a scrape lacks the metrics that have counted nothing yet.
func TestTheDocsListEveryMetric(t *testing.T) {
	var declared, listed []string
	require.NoError(t, filepath.WalkDir(root+"services", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for _, match := range declaredMetrics.FindAllStringSubmatch(read(t, path), -1) {
				declared = append(declared, match[1])
			}
		}
		return err
	}))
	_, section, _ := strings.Cut(read(t, root+"docs/operate/monitoring.md"), "\n## Metrics\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range quotedNames.FindAllStringSubmatch(strings.Join(firstCells.FindAllString(section, -1), ""), -1) {
		listed = append(listed, match[1])
	}
	require.NotEmpty(t, declared)
	assert.ElementsMatch(t, declared, listed)
}
