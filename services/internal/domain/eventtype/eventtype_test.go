package eventtype_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

const fragile = `{"z":1, "n":731958204417265093,"f":1.50,"h":"<b>&"}`

// read takes the section, and then the names and contents of the files beside it.
func read(t *testing.T, yaml string, files ...string) (*eventtype.Catalog, error) {
	t.Helper()
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600))
	}
	section, err := setting.Parse(filepath.Join(folder, "config.yaml"), []byte(yaml))
	require.NoError(t, err)
	return eventtype.Read(section, nil)
}

func TestExamplesKeepTheirBytes(t *testing.T) {
	c, err := read(t, `
text: {example: '`+fragile+`'}
file: {example_file: example.json}
yaml: {example: {z: 1, n: 731958204417265093, f: 1.50, h: "<b>&", at: 2026-03-01, no: [True, ~, "7"]}}
`, "example.json", "\uFEFF"+fragile+"\r\n")
	require.NoError(t, err)
	for name, want := range map[string]string{
		"text": fragile, "file": fragile, "yaml": `{"z":1,"n":731958204417265093,"f":1.50,"h":"<b>&","at":"2026-03-01","no":[true,null,"7"]}`,
	} {
		require.Equal(t, want, string(c.Find("acme", name).Example), name)
	}
}

func TestAnExampleInYAMLIsTheSameValueInJSON(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		want, err := json.Marshal(rapid.MapOf(rapid.StringMatching(`[a-z0-9é"\\ ]*`), rapid.SliceOf(rapid.Int64())).Draw(rt, "value"))
		require.NoError(rt, err)
		c, err := read(t, "a: {example: "+string(want)+"}")
		require.NoError(rt, err)
		require.Equal(rt, string(want), string(c.All()[0].Example))
	})
}

func TestAMismatchNamesItsPath(t *testing.T) {
	c, err := read(t, "checked: {schema_file: order.json, validate: true}\ndescribed: {schema_file: order.json}",
		"order.json", `{"required": ["lines"], "properties": {"lines": {"items": {"$ref": "line.json"}}, "id": {"maximum": 9007199254740992}}}`,
		"line.json", "\uFEFF"+`{"properties": {"count": {"type": "integer", "minimum": 1}}}`)
	require.NoError(t, err)
	validate := func(name, data string) error { return c.Validate(&hookferryv1.Event{Type: name, Data: []byte(data)}) }

	require.NoError(t, validate("checked", `{"lines": [{"count": 2}], "id": 9007199254740992}`))
	for data, want := range map[string]string{
		`{}`:                                    "data: missing property 'lines' (by the schema of checked)",
		`{"lines": [{}, {"count": "2"}]}`:       "data/lines/1/count: got string, want integer",
		`{"lines": [], "id": 9007199254740993}`: "data/id: maximum",
		`{"lines": [{"count": 1e999999999}]}`:   "data/lines/0/count: the number is too large",
		`{"lines": [` + strings.Repeat(`{"count": 0},`, 99) + `{}]}`: "; and 96 more",
	} {
		require.ErrorContains(t, validate("checked", data), want)
		require.NoError(t, validate("described", data))
		require.NoError(t, validate("unknown", data))
	}
}

func TestTypesAreKeptFromTenants(t *testing.T) {
	c, err := read(t, `
order.paid:
order.audited: {hidden: true}
beta.*: {tenants: [globex, acme, 7]}
beta.refund: {tenants: [acme, initech]}
beta.credit: {description: Soon}`)
	require.NoError(t, err)
	for tenant, want := range map[string]string{"acme": "beta.credit beta.refund order.paid", "7": "beta.credit order.paid", "initech": "order.paid"} {
		var names []string
		for _, listed := range c.For(tenant) {
			names = append(names, listed.Name)
		}
		require.Equal(t, want, strings.Join(names, " "))
	}
	require.True(t, c.Allows("initech", "not.listed"))
	require.False(t, c.Allows("initech", "beta.not_listed"))
	require.Nil(t, c.Find("acme", "order.audited"))
	require.Equal(t, eventtype.Audience{Limited: true, Tenants: []string{"acme"}}, c.AudienceOf(c.Find("acme", "beta.refund")))
}

func TestASchemaIsNeverFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was fetched") }))
	defer server.Close()
	_, err := read(t, fmt.Sprintf(`a: {schema: {$ref: "%s/order.json"}}`, server.URL))
	require.ErrorContains(t, err, "never fetched from the network")
	_, err = read(t, `a: {schema: {$schema: "http://json-schema.org/draft-07/schema#", type: object}}`)
	require.NoError(t, err, "the drafts are built in")
}

func TestMistakes(t *testing.T) {
	for yaml, want := range map[string]string{
		`a: {schema: {properties: {n: {type: string}}}, example: {n: 1}}`: "a.example: does not match the schema: data/n: got number, want string",
		`a: {schema: {type: text}}`:                                       "a.schema: is not a valid JSON Schema: schema/type",
		`a: {schema: order.json}`:                                         "for the name of a file, use schema_file",
		`a: {schema_file: none.json}`:                                     "none.json: no such file",
		`a: {schema: {}, schema_file: b.json}`:                            "keep one",
		`a: {example: "{\n\"n\": 1,\n}"}`:                                 "not valid JSON, on its line 3",
		`a: {example: {zip: 01234}}`:                                      "a.example.zip: must be a number as JSON writes it",
		`a: {example: &loop [*loop]}`:                                     "too large or too deep",
		`a: {validate: true}`:                                             "no schema",
		`a: {hidden: true, tenants: [acme]}`:                              "both hidden and tenants",
		`a: {tenants: [not a name]}`:                                      "a.tenants[0]: must be a tenant's name",
		`a: {tenants: acme}`:                                              "must be a list",
		`a.*: {description: All}`:                                         "takes only hidden and tenants",
		`a b: {}`:                                                         "must be 1-256 letters",
		`a: {summary: All}`:                                               "unknown key",
	} {
		_, err := read(t, yaml)
		require.ErrorContains(t, err, want, yaml)
		require.ErrorContains(t, err, "config.yaml:1:", yaml)
	}
}
