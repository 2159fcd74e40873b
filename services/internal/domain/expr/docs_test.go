package expr

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDocsExamplesGiveTheirResults(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/integrate/expressions.md")
	require.NoError(t, err)
	data := regexp.MustCompile("```json\n(.*)\n").FindSubmatch(page)
	examples := regexp.MustCompile("(?m)^\\| [^|]+ \\| `([^`]+)` \\| `([^`]+)` \\|$").FindAllSubmatch(page, -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		got, err := encode(t, string(example[1]), string(data[1]))
		require.NoError(t, err, string(example[1]))
		assert.Equal(t, string(example[2]), got)
	}
}
