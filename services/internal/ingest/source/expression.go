package source

import (
	"errors"
	"fmt"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

var (
	nameTypes = []*cel.Type{cel.StringType, cel.IntType, cel.UintType}
	timeTypes = []*cel.Type{cel.TimestampType, cel.StringType, cel.IntType, cel.DoubleType}
)

// A key that is known to be text lets the config file's check find more mistakes.
var textKeyLanguage, anyKeyLanguage = newLanguage(cel.StringType), newLanguage(cel.DynType)

func newLanguage(key *cel.Type) *expr.Language {
	return &expr.Language{
		Noun: "mapping", Trusted: true, Macros: []cel.Macro{hasHeader},
		Variables: []expr.Variable{
			{Name: "topic", Type: cel.StringType},
			{Name: "key", Type: key},
			{Name: "headers", Type: cel.MapType(cel.StringType, cel.StringType)},
			{Name: "value", Type: cel.DynType},
		},
		Unknown: func(string) string {
			return `an expression has topic, key, headers and value, and a fixed text needs both quotes: '"text"'`
		},
	}
}

// expression computes one field of an event, or the filter. A nil expression changes nothing.
type expression struct {
	field   string
	program *expr.Program
}

// compile accepts a result of any type if none is wanted.
func (s *mapping) compile(key setting.Value, wanted ...*cel.Type) (*expression, error) {
	text, err := key.Text("a CEL expression")
	if err != nil {
		return nil, err
	}
	s.texts = append(s.texts, text)
	e, err := s.compileText(key, text)
	if err != nil {
		return nil, err
	}
	output := e.program.Type()
	if output.TypeName() == types.OptionalType.TypeName() && key.Name != "filter" {
		output = output.Parameters()[0]
	}
	if wanted != nil && !output.IsExactType(cel.DynType) && !slices.ContainsFunc(wanted, output.IsExactType) {
		return nil, key.Errorf("must give a %s, but gives %s", wanted[0], output)
	}
	return e, nil
}

// compileEach also takes a list of expressions, which is how YAML reads an unquoted [value.a, value.b].
func (s *mapping) compileEach(key setting.Value, wanted ...*cel.Type) (all []*expression, _ error) {
	for _, item := range itemsOf(key) {
		e, err := s.compile(item, wanted...)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

func (s *mapping) compileText(key setting.Value, text string) (*expression, error) {
	language := anyKeyLanguage
	if s.keys == textKeys {
		language = textKeyLanguage
	}
	program, err := language.Compile(text)
	if err == nil {
		return &expression{field: key.Name, program: program}, nil
	}
	if _, stillFails := anyKeyLanguage.Compile(text); stillFails == nil {
		return nil, key.Errorf("%v; key is a string unless key_format says otherwise", err)
	}
	return nil, key.Errorf("%v", err)
}

// evaluate gives null for an optional that has no value.
func (e *expression) evaluate(in *input) (ref.Val, error) {
	result, err := e.program.Eval(in)
	return result, e.explain(err)
}

// explain names the config key in an error, unless the record itself could not be read.
func (e *expression) explain(err error) error {
	if err == nil {
		return nil
	}
	if invalid, ok := errors.AsType[*event.FieldError](err); ok {
		return invalid
	}
	return e.errorf("%v", err)
}

func (e *expression) errorf(format string, args ...any) error {
	return &event.FieldError{Field: e.field, Cause: fmt.Sprintf(format, args...)}
}
