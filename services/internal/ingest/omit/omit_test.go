package omit_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/ingest/omit"
)

// TestMain makes the property test repeatable. Pass -rapid.seed=0 for new inputs.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has defined it.
	m.Run()
}

func apply(t require.TestingT, document string, texts ...string) (string, error) {
	var paths []omit.Path
	for _, text := range texts {
		path, err := omit.ParsePath(text)
		require.NoError(t, err)
		paths = append(paths, path)
	}
	input := []byte(document)
	rest, _, err := omit.Apply(input, paths)
	require.Equal(t, document, string(input))
	return string(rest), err
}

func TestTheRestKeepsItsBytes(t *testing.T) {
	for _, test := range []struct{ paths, document, want string }{
		{"a", `{"a": 1, "z": 1.50, "n": 9007199254740993, "h": "<\u00e9>"}`, `{"z": 1.50, "n": 9007199254740993, "h": "<\u00e9>"}`},
		{"a", "{\n  \"b\": 1,\n  \"a\": [2],\n  \"c\": 3\n}", "{\n  \"b\": 1,\n  \"c\": 3\n}"},
		{"a|b", `{ "a":1 , "b":2 , "c":3 }`, `{ "c":3 }`},
		{"a|b", `{"a":1,"b":2}`, `{}`},
		{"risk.score", `{"risk": {"score": 1}, "score": 2, "risk": {"ok": true, "score": 3, "sc\u006fre": 4}}`, `{"risk": {}, "score": 2, "risk": {"ok": true}}`},
		{"risk|risk.score", `{"risk": {"score": 1}}`, `{}`},
		{"lines[*].cost", `{"lines": [{"cost": 1, "n": 1}, null, 7, {"n": 2}], "cost": 3}`, `{"lines": [{"n": 1}, null, 7, {"n": 2}], "cost": 3}`},
		{"lines.cost", `{"lines": [{"cost": 1}, [{"cost": 2}]]}`, `{"lines": [{}, [{}]]}`},
		{"prices.*.cost", `{"prices": {"eu": {"cost": 1}, "us": {"cost": 2, "n": 1}}}`, `{"prices": {"eu": {}, "us": {"n": 1}}}`},
		{"[0]|[2]|3.a", `[0, 1, 2, {"a": 3}]`, `[1, {}]`},
		{`["a.b"]|c."unit price"|c['*']`, `{"a.b": 1, "a": {"b": 2}, "c": {"unit price": 3, "*": 4, "d": 5}}`, `{"a": {"b": 2}, "c": {"d": 5}}`},
		{"größe|x-id", `{"gr\u00f6\u00dfe": 1, "x-id": 2, "X-Id": 3}`, `{"X-Id": 3}`},
		{"a.b", `{"a": "{\"c\": 1}", "b": null}`, `{"a": "{\"c\": 1}", "b": null}`},
		{"a", `"excellent"`, `"excellent"`},
	} {
		rest, err := apply(t, test.document, strings.Split(test.paths, "|")...)
		require.NoError(t, err, test.document)
		assert.Equal(t, test.want, rest)
	}
}

func TestAStringThatHoldsTheFieldIsRefused(t *testing.T) {
	for _, document := range []string{
		`"{\"risk\": {\"score\": 1}}"`,
		`{"risk": " {\"score\": 1}"}`,
		`{"risk": "[{\"score\": 1}]"}`,
		`{"risk": "\"{\\\"score\\\": 1}\""}`,
		`{"risk": "{\"score\": 1, \"ratio\": NaN}"}`,
		`{"risk": "{'score': 1}"}`,
		`{"risk": "eyJzY29yZSI6IDF9"}`,
	} {
		_, err := apply(t, document, "risk.score")
		assert.ErrorContains(t, err, "risk.score is inside a string", document)
	}
}

func TestWhatIsNotAPath(t *testing.T) {
	for _, text := range []string{"", ".a", "a.", "a..b", "a, b", "a b", "a[", "a[]", "a[-1]", "a[b]", "a*", "**.a", `["\x"]`, "a.?b", " a"} {
		_, err := omit.ParsePath(text)
		assert.Error(t, err, text)
	}
}

func document(t *rapid.T, depth int) string {
	space := func() string { return rapid.SampledFrom([]string{"", " ", "\r\n\t"}).Draw(t, "space") }
	kind := rapid.IntRange(0, min(depth, 1)*4).Draw(t, "kind")
	if kind == 0 {
		return rapid.SampledFrom([]string{"1.50", "null", `",]"`}).Draw(t, "scalar")
	}
	parts := make([]string, rapid.IntRange(0, 4).Draw(t, "size"))
	for i := range parts {
		if kind > 1 {
			parts[i] = space() + rapid.SampledFrom([]string{`"a"`, `"\u0061"`, `"b"`, `"c"`}).Draw(t, "name") + space() + ":"
		}
		parts[i] += space() + document(t, depth-1) + space()
	}
	if kind == 1 {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// deleteFrom does to a decoded document what a path of names does to its text.
func deleteFrom(value any, names []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			deleteFrom(item, names)
		}
	case map[string]any:
		if len(names) == 1 {
			delete(value, names[0])
		} else {
			deleteFrom(value[names[0]], names[1:])
		}
	}
}

func TestAReceiverSeesTheDocumentWithoutTheFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written := document(t, 4)
		paths := rapid.SliceOfN(rapid.StringMatching(`[ab](\.[ab]){0,2}`), 1, 3).Draw(t, "paths")
		rest, err := apply(t, written, paths...)
		require.NoError(t, err)
		var want, got any
		require.NoError(t, json.Unmarshal([]byte(written), &want))
		require.NoError(t, json.Unmarshal([]byte(rest), &got), rest)
		for _, path := range paths {
			deleteFrom(want, strings.Split(path, "."))
		}
		require.Equal(t, want, got)
	})
}
