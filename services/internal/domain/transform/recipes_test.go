package transform_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

func TestTheDocumentedRecipesGiveTheirBodies(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/integrate/transforms.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "## Recipes")
	section, _, _ = strings.Cut(section, "\n## ")
	data := regexp.MustCompile("```json\n(.*)\n").FindStringSubmatch(section)
	require.NotNil(t, data)

	recipes := regexp.MustCompile("\\| `(.*)` \\| `(.*)` \\|").FindAllStringSubmatch(section, -1)
	require.Len(t, recipes, strings.Count(section, "\n| ")-1)
	for _, recipe := range recipes {
		body, err := transform.Apply(recipe[1], expr.NewEvent(&hookferryv1.Event{Id: "evt_1", Type: "order.paid", Data: []byte(data[1])}))
		require.NoError(t, err, recipe[1])
		assert.Equal(t, recipe[2], string(body))
	}
}
