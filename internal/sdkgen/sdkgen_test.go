package sdkgen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/sdkgen"
)

// awkward has what a later route might bring: names that Python reserves, a type that goes both ways, and a body that repeats a
// name of the path.
const awkward = `{
"paths": {"/v1/things/{id}": {"post": {
	"operationId": "moveThing", "summary": "Move \"it\" */ far",
	"parameters": [{"name": "id", "in": "path"}, {"name": "from", "in": "query", "schema": {"type": "string", "format": "date-time"}}],
	"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Thing"}}}},
	"responses": {"200": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Thing"}}}}}}}},
"components": {"schemas": {"Thing": {"type": "object", "additionalProperties": false, "required": ["id", "class"], "properties": {
	"id": {"type": "string"},
	"class": {"type": ["array", "null"], "items": {"type": "string", "enum": ["a", "b", null]}},
	"parent": {"anyOf": [{"$ref": "#/components/schemas/Thing"}, {"type": "null"}]}}}}}}`

func TestAwkwardNamesAndSharedTypes(t *testing.T) {
	files, err := sdkgen.Generate([]byte(awkward))
	require.NoError(t, err)
	for name, lines := range map[string][]string{
		"typescript/src/generated/models.ts": {
			`class: ReadonlyArray<"a" | "b"> | null;`, `class: Array<"a" | "b" | (string & {})> | null;`, `parent?: ThingInput | null | undefined;`,
		},
		"typescript/src/generated/operations.ts": {
			`/** Move "it" *\/ far. */`,
			`moveThing(id: string, body: m.ThingInput = {}, query: m.MoveThingQuery = {}, options?: CallOptions): Promise<m.Thing> {`,
			"{ method: \"POST\", path: route`/v1/things/${id}`, body, query }",
		},
		"python/src/hookferry/models.py": {
			`"class": "Sequence[Literal[\"a\", \"b\"]] | None",`, `class_: list[Literal["a", "b"] | str] | None`, `parent: Thing | None = None`,
		},
		"python/src/hookferry/_operations.py": {
			`def move_thing(self, id: str, /, *, from_: datetime | str | None = None, **body: Unpack[m.ThingInput]) -> m.Thing:`,
			`Call("POST", route("/v1/things/{}", id), query={"from": from_}, body=body)`,
		},
	} {
		for _, line := range lines {
			assert.Contains(t, files[name], line)
		}
	}
}

func TestARouteThatTheSDKsCannotCallIsNamed(t *testing.T) {
	for cause, document := range map[string]string{
		"the SDKs handle only JSON bodies":               strings.ReplaceAll(awkward, "application/json", "text/csv"),
		"the SDKs cannot send the header parameter from": strings.ReplaceAll(awkward, `"query"`, `"header"`),
		"it has no successful response":                  strings.ReplaceAll(awkward, `"200"`, `"302"`),
	} {
		_, err := sdkgen.Generate([]byte(document))
		assert.EqualError(t, err, "POST /v1/things/{id}: "+cause)
	}
}
