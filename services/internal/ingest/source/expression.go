package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"google.golang.org/protobuf/types/known/timestamppb"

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

// items returns the result, or its items if it is a list. It drops nulls and missing optionals.
func (e *expression) items(in *input) (items []ref.Val, isList bool, err error) {
	result, err := e.evaluate(in)
	switch result := result.(type) {
	case nil, types.Null:
		return nil, false, err
	case traits.Lister:
		for each := result.Iterator(); each.HasNext() == types.True; {
			if item := expr.OrNull(each.Next()); item.Type() != types.NullType {
				items = append(items, item)
			}
		}
		return items, true, nil
	}
	return []ref.Val{result}, false, nil
}

func (e *expression) matches(in *input) (bool, error) {
	if e == nil {
		return true, nil
	}
	result, err := e.evaluate(in)
	if err != nil {
		return false, err
	}
	if matches, ok := result.(types.Bool); ok {
		return bool(matches), nil
	}
	return false, e.errorf("must be true or false, not of the type %s", result.Type().TypeName())
}

// name returns the text of a tenant, a type or an id. given is false if the expression is nil or gives null.
func (e *expression) name(in *input) (name string, given bool, err error) {
	if e == nil {
		return "", false, nil
	}
	result, err := e.evaluate(in)
	if err != nil || result.Type() == types.NullType {
		return "", false, err
	}
	name, err = e.nameOf(result)
	return name, err == nil, err
}

func (e *expression) nameOf(value ref.Val) (string, error) {
	const wanted = "must be a string or an integer"
	if value.Type() == types.DoubleType {
		return "", e.errorf("%s, not of the type double", wanted)
	}
	return e.textOf(value, wanted)
}

// textOf spells a string or a number. Its error for another value starts with wanted.
func (e *expression) textOf(value ref.Val, wanted string) (string, error) {
	switch value := value.(type) {
	case types.String:
		return string(value), nil
	case types.Int, types.Uint:
		return fmt.Sprint(value.Value()), nil
	case types.Double:
		// Beyond this, the digits may not be those that the producer wrote.
		const largestExact = 1 << 53
		if math.IsNaN(float64(value)) || math.Abs(float64(value)) >= largestExact {
			return "", e.errorf("a number with a point or an exponent is too large to be exact; write it as an integer or a string")
		}
		return strconv.FormatFloat(float64(value), 'f', -1, 64), nil
	}
	return "", e.errorf("%s, not of the type %s", wanted, value.Type().TypeName())
}

func (e *expression) setName(field *string, in *input) error {
	name, given, err := e.name(in)
	if given {
		*field = name
	}
	return err
}

func (e *expression) setTime(at **timestamppb.Timestamp, in *input) error {
	if e == nil {
		return nil
	}
	result, err := e.evaluate(in)
	var written []byte
	switch result := result.(type) {
	case nil, types.Null:
		return err
	case types.Timestamp:
		written = event.Quote(result.UTC().Format(time.RFC3339Nano))
	case types.String:
		written = event.Quote(string(result))
	case types.Int, types.Uint:
		written = fmt.Append(nil, result.Value())
	case types.Double:
		if math.IsNaN(float64(result)) || math.IsInf(float64(result), 0) {
			return e.errorf("must be a time, not %v", result)
		}
		written = strconv.AppendFloat(nil, float64(result), 'g', -1, 64)
	case traits.Lister:
		written, err = integersAsJSON[[]int64](result)
	case traits.Mapper:
		written, err = integersAsJSON[map[string]int64](result)
	default:
		return e.errorf("must be a timestamp, a string or a number, not of the type %s", result.Type().TypeName())
	}
	if err != nil {
		return e.errorf("an array or an object is a time only if it holds nothing but integers")
	}
	*at, err = event.ParseTime(e.field, written)
	return err
}

func integersAsJSON[T []int64 | map[string]int64](value ref.Val) ([]byte, error) {
	integers, err := value.ConvertToNative(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return json.Marshal(integers)
}

func (e *expression) errorf(format string, args ...any) error {
	return &event.FieldError{Field: e.field, Cause: fmt.Sprintf(format, args...)}
}
