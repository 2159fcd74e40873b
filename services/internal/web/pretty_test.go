package web

import (
	"bytes"
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var spans = regexp.MustCompile(`<span class="(key|string|literal)">|</span>`)

// visibleText returns what a reader sees of PrettyJSON's output. It fails if the output has any tag but the spans.
func visibleText(t require.TestingT, text string) string {
	escaped := spans.ReplaceAllString(string(PrettyJSON(text)), "")
	require.NotContains(t, escaped, "<")
	return html.UnescapeString(escaped)
}

func TestPrettyJSONChangesOnlyTheSpace(t *testing.T) {
	for text, want := range map[string]string{
		``:                          ``,
		` null `:                    `null`,
		`12345678901234567890.10`:   `12345678901234567890.10`,
		`{ }`:                       `{}`,
		`[[],{}]`:                   "[\n  [],\n  {}\n]",
		`{"b":1E+2,"a":-0,"a":1.0}`: "{\n  \"b\": 1E+2,\n  \"a\": -0,\n  \"a\": 1.0\n}",
		`["\\","\" , {\u00e9"]`:     "[\n  \"\\\\\",\n  \"\\\" , {\\u00e9\"\n]",
		`"<b>&amp;"`:                `"<b>&amp;"`,
	} {
		assert.Equal(t, want, visibleText(t, text))
	}
}

func TestPrettyJSONTellsKeysFromValues(t *testing.T) {
	pretty := string(PrettyJSON(`{"a" : "b", "c": 1}`))
	assert.Contains(t, pretty, `<span class="key">&#34;a&#34;</span>: <span class="string">&#34;b&#34;</span>`)
	assert.Contains(t, pretty, `<span class="literal">1</span>`)
}

func TestPrettyJSONGrowsInStepWithDeepNesting(t *testing.T) {
	text := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	assert.Less(t, len(PrettyJSON(text)), 40*len(text))
}

func drawJSON(t *rapid.T, depth int) string {
	draw := func(pattern string) string { return rapid.StringMatching(pattern).Draw(t, "text") }
	const space, quoted = `[ \t\r\n]{0,2}`, `"([a-c<>&'{}\[\]:, é]|\\["\\/n]|\\u00[0-9a-f]{2}){0,8}"`
	kind := rapid.IntRange(0, min(depth, 2)).Draw(t, "kind")
	if kind == 0 {
		return draw(space + `(true|false|null|-?(0|[1-9]\d{0,24})(\.\d{1,24})?([eE][+-]?\d{1,3})?|` + quoted + ")" + space)
	}
	items := make([]string, rapid.IntRange(0, 3).Draw(t, "items"))
	for i := range items {
		if items[i] = drawJSON(t, depth-1); kind == 2 {
			items[i] = draw(space+quoted+space) + ":" + items[i]
		}
	}
	if kind == 2 {
		return "{" + strings.Join(items, ",") + draw(space) + "}"
	}
	return "[" + strings.Join(items, ",") + draw(space) + "]"
}

func TestPrettyJSONAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := drawJSON(t, 5)
		var want bytes.Buffer
		require.NoError(t, json.Indent(&want, []byte(text), "", "  "))
		require.Equal(t, strings.TrimSpace(want.String()), visibleText(t, text))
	})
}

func TestPrettyJSONLosesNothingOfBrokenInput(t *testing.T) {
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[{}\[\]:,"\\ a1<>&]{0,30}`).Draw(t, "text")
		require.Equal(t, withoutSpace(text), withoutSpace(visibleText(t, text)))
	})
}
