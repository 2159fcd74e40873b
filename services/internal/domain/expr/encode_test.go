package expr

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func encode(t require.TestingT, expression, data string) (string, error) {
	p, err := filters.Compile(expression)
	require.NoError(t, err, expression)
	result, err := p.JSON(eventWith(data), 1000)
	return string(result), err
}

func TestResults(t *testing.T) {
	const data = `{"z": 19.90, "a": {"y" : 1e2, "b": [ 0.10, -0 ]}, "big": 123456789012345678901234567890, "text": "caf\u00e9", "inner": "{\"n\": 1.10}"}`
	for expression, want := range map[string]string{
		`data`: data,
		`{"z": data.z, "m": 1, "a": data.a, "big": data.big}`:                `{"z":19.90,"m":1,"a":{"y" : 1e2, "b": [ 0.10, -0 ]},"big":123456789012345678901234567890}`,
		`data.map(name, name)`:                                               `["z","a","big","text","inner"]`,
		`data.a.b.filter(n, n >= 0) + [data.text]`:                           `[0.10,-0,"caf\u00e9"]`,
		`[string(data.z), string(data.big), string(data.text)]`:              `["19.90","123456789012345678901234567890","café"]`,
		`{?"none": data.?none, ?"z": data.?z, "null": data.?none}`:           `{"z":19.90,"null":null}`,
		`[data.?none.orValue(data.z), ?data.?none, data.a.b.last()]`:         `[19.90,-0]`,
		`data.a.with({"c": true, "y": data.z})`:                              `{"y":19.90,"b":[ 0.10, -0 ],"c":true}`,
		`[data.without(["a", "big", "text", "inner"]), data.a.without("b")]`: `[{"z":19.90},{"y":1e2}]`,
		`[json(data.inner), json(data.inner).n, json(data.z), json(null)]`:   `[{"n": 1.10},1.10,19.90,null]`,
		`toJSON({"z": data.z, "t": "\""})`:                                   `"{\"z\":19.90,\"t\":\"\\\"\"}"`,
		`[data.text.truncate(4), data.text.truncate(3), "ab".truncate(1)]`:   `["café","ca…","…"]`,
		`[1.5 * 2.0, 1234567.5, 7u, b"hi", duration("90s"), {1: "<"}]`:       `[3,1234567.5,7,"aGk=","90s",{"1":"<"}]`,
		`toJSON([data.a, data.text, data.big])`:                              `"[{\"y\":1e2,\"b\":[0.10,-0]},\"café\",123456789012345678901234567890]"`,
		`"%s%% %.1f %s %s".format([data.z, data.z, data.big, data.a])`:       `"19.90% 19.9 123456789012345678901234567890 {\"y\":1e2,\"b\":[0.10,-0]}"`,
		`timestamp("2026-03-01T13:00:00.5+01:00")`:                           `"2026-03-01T12:00:00.5Z"`,
	} {
		got, err := encode(t, expression, data)
		require.NoError(t, err, expression)
		assert.Equal(t, want, got, expression)
	}
}

func TestResultsThatAreRefused(t *testing.T) {
	for expression, want := range map[string]string{
		`1.0 / 0.0`:                      "look for a division by zero",
		`type(1)`:                        "JSON cannot hold",
		`{[1]: 1}`:                       "must be a text or a number, but is a list",
		`{?"a": data.total}`:             "a value that may be missing",
		`json(data.city)`:                "json(): not valid JSON",
		`json('{"a": 1, "a": 2}').a`:     "given twice",
		`"%s and %s".format([1])`:        "more clauses than values; write %% for a percent sign (line 1, column 19)",
		`"%d".format([data.vast])`:       "more than 64 bits",
		`"a".indexOf("a", data.vast)`:    "of another type",
		`int(occurred_at)`:               "this value is a text that cannot be read as a whole number",
		`data.?none.value()`:             "the value is missing; give a default",
		`data.total.map(x, x)`:           "not a list or an object",
		`data[data]`:                     "only a text or a number",
		`data.lines.sku`:                 "this is a list, which has no fields",
		`data.without([1])`:              "the names of members",
		`data.lines.with({})`:            "of another type",
		`data.city.truncate(0)`:          "1 or more",
		`[data, data, data, data, data]`: "its result is too large: the limit is 1000 bytes",
		`data["a\x00\nb"]`:               "no such key: a\uFFFD\uFFFDb",
	} {
		_, err := encode(t, expression, order)
		require.ErrorContains(t, err, want, expression)
	}
	for _, expression := range []string{`json(data)`, `toJSON(data)`} {
		_, err := encode(t, expression, "\"[\\\"caf\xe9\\\"]\"")
		require.ErrorContains(t, err, "not valid UTF-8")
	}
}

func jsonValues(depth int) *rapid.Generator[string] {
	kinds := []*rapid.Generator[string]{
		rapid.StringMatching(`-?(0|[1-9][0-9]{0,25})(\.[0-9]{1,25})?([eE][-+]?[0-9]{1,3})?`),
		rapid.StringMatching(`"([a-zé<]|\\[n/"]|\\u00[0-9a-f]{2}|\\ud800){0,5}"`),
		rapid.SampledFrom([]string{"true", "false", "null"}),
	}
	if depth > 0 {
		kinds = append(kinds, rapid.Custom(func(t *rapid.T) string {
			a, b := jsonValues(depth-1).Draw(t, "a"), jsonValues(depth-1).Draw(t, "b")
			return rapid.SampledFrom([]string{"[ " + a + " ," + b + "]", `{"z":` + a + `, "a" : ` + b + "}"}).Draw(t, "container")
		}))
	}
	return rapid.OneOf(kinds...)
}

func TestWhatPassesThroughKeepsItsBytes(t *testing.T) {
	var programs []*Program
	for _, expression := range []string{
		`data.v`, `data["v"]`, `data.?v`, `data[?"v"].value()`, `[data.v][0]`, `{"k": data.v}.k`, `true ? data.v : 1`, `dyn(data.v)`, `data.list.map(x, x)[0]`,
		`data.list.filter(x, true)[0]`, `(data.list + data.list)[1]`, `data.list.first().value()`, `data.?none.orValue(data.v)`, `data.?v.optMap(x, x)`,
		`optional.of(data.v)`, `[data.?v].unwrapOpt()[0]`, `data.with({"w": 1}).v`, `{}.with(data).without("list").v`, `json(data.text)`,
	} {
		p, err := filters.Compile(expression)
		require.NoError(t, err, expression)
		programs = append(programs, p)
	}
	rapid.Check(t, func(t *rapid.T) {
		value := jsonValues(2).Draw(t, "value")
		quoted, err := json.Marshal(value)
		require.NoError(t, err)
		data := strings.NewReplacer("V", value, "Q", string(quoted)).Replace(`{"v": V, "list": [V], "text": Q}`)
		for i, p := range programs {
			got, err := p.JSON(eventWith(data), 10_000)
			require.NoError(t, err, i)
			require.Equal(t, value, string(got), i)
		}
	})
}
