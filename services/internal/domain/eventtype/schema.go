package eventtype

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	// An error lists only a few problems, each cut short, because every item of a long array may be wrong.
	maxProblems, maxProblemLength = 3, 200
	// The validator turns numbers into exact fractions, which is slow or fails for a huge number.
	maxNumberLength, maxExponentDigits = 1000, 3
)

var english = message.NewPrinter(language.English)

func checkJSON(text []byte) error {
	if !utf8.Valid(text) {
		return errors.New("is not UTF-8 text")
	}
	err := json.Unmarshal(text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON, on its line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	return err
}

// compileSchema resolves references against path.
func compileSchema(path string, text []byte) (*jsonschema.Schema, error) {
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(filesOnly{})
	if err := compiler.AddResource(path, root); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(path)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, fmt.Errorf("is not a valid JSON Schema: %w", explain("schema", invalid.Err))
	}
	return schema, err
}

// filesOnly loads what a schema refers to. The standard's own schemas are built into the library.
type filesOnly struct{}

func (filesOnly) Load(url string) (any, error) {
	path, err := jsonschema.FileLoader{}.ToFile(url)
	if err != nil {
		return nil, errors.New("schemas are never fetched from the network; save it as a file, and refer to that")
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(text))
}

func validate(schema *jsonschema.Schema, data []byte) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("data: %w", err)
	}
	if place, found := findHugeNumber(value); found {
		return fmt.Errorf("data%.200s: the number is too large or too long to be checked", place)
	}
	return explain("data", schema.Validate(value))
}

func findHugeNumber(value any) (place string, found bool) {
	switch value := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		return "", len(value) > maxNumberLength || len(strings.TrimLeft(exponent, "+-0")) > maxExponentDigits
	case []any:
		for i, item := range value {
			if place, found := findHugeNumber(item); found {
				return fmt.Sprintf("/%d%s", i, place), true
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if place, found := findHugeNumber(value[name]); found {
				return "/" + name + place, true
			}
		}
	}
	return "", false
}

// explain turns a validation error into a short, deterministic message. Each location is root followed by a JSON Pointer.
func explain(root string, err error) error {
	mismatch, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	problems := slices.Compact(slices.Sorted(slices.Values(appendProblems(nil, root, mismatch))))
	return errors.New(summarize(problems))
}

func summarize(problems []string) string {
	text := strings.Join(problems[:min(len(problems), maxProblems)], "; ")
	if len(problems) > maxProblems {
		text += fmt.Sprintf("; and %d more", len(problems)-maxProblems)
	}
	return text
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func appendProblems(problems []string, root string, e *jsonschema.ValidationError) []string {
	for _, cause := range e.Causes {
		problems = appendProblems(problems, root, cause)
	}
	if len(e.Causes) > 0 {
		return problems
	}
	if extra, ok := e.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
	}
	place := root
	for _, step := range e.InstanceLocation {
		place += "/" + pointerEscapes.Replace(step)
	}
	return append(problems, fmt.Sprintf("%.*s: %.*s", maxProblemLength, place, maxProblemLength, e.ErrorKind.LocalizedString(english)))
}
