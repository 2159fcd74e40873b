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

var language = &expr.Language{
	Noun: "mapping", Trusted: true, Macros: []cel.Macro{hasHeader},
	Variables: []expr.Variable{
		{Name: "key", Type: cel.StringType},
		{Name: "headers", Type: cel.MapType(cel.StringType, cel.StringType)},
		{Name: "value", Type: cel.DynType},
	},
	Unknown: func(string) string {
		return `an expression has key, headers and value, and a fixed text needs both quotes: '"text"'`
	},
}

// expression computes one field of an event, or the filter. A nil expression changes nothing.
type expression struct {
	field   string
	program *expr.Program
}

func compile(key setting.Value, wanted ...*cel.Type) (*expression, error) {
	text, err := key.Text("a CEL expression")
	if err != nil {
		return nil, err
	}
	program, err := language.Compile(text)
	if err != nil {
		return nil, key.Errorf("%v", err)
	}
	output := program.Type()
	if output.TypeName() == types.OptionalType.TypeName() && key.Name != "filter" {
		output = output.Parameters()[0]
	}
	if !output.IsExactType(cel.DynType) && !slices.ContainsFunc(wanted, output.IsExactType) {
		return nil, key.Errorf("must give a %s, but gives %s", wanted[0], output)
	}
	return &expression{field: key.Name, program: program}, nil
}

// evaluate gives null for an optional that has no value.
func (e *expression) evaluate(in *input) (ref.Val, error) {
	result, err := e.program.Eval(in)
	if invalid, ok := errors.AsType[*event.FieldError](err); ok {
		return nil, invalid
	}
	if err != nil {
		return nil, e.errorf("%v", err)
	}
	return result, nil
}

// orNull unwraps an optional.
func orNull(value ref.Val) ref.Val {
	optional, ok := value.(*types.Optional)
	switch {
	case !ok:
		return value
	case optional.HasValue():
		return optional.GetValue()
	}
	return types.NullValue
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
	switch result.(type) {
	case nil, types.Null:
		return "", false, err
	case types.String, types.Int, types.Uint:
		return fmt.Sprint(result.Value()), true, nil
	}
	return "", false, e.errorf("must be a string or an integer, not of the type %s", result.Type().TypeName())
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
