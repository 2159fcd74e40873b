package source

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
)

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
