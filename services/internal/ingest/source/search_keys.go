package source

import (
	"fmt"
	"math"
	"strconv"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

var searchKeyTypes = []*cel.Type{
	cel.StringType, cel.IntType, cel.UintType, cel.DoubleType,
	cel.ListType(cel.DynType), cel.ListType(cel.StringType), cel.ListType(cel.IntType), cel.ListType(cel.UintType), cel.ListType(cel.DoubleType),
	cel.ListType(cel.OptionalType(cel.DynType)), cel.ListType(cel.OptionalType(cel.StringType)),
}

// keyExpressions together give an event's search keys. Each gives one key or a list.
type keyExpressions []*expression

// compileSearchKeys also takes a list of expressions, which is how YAML reads an unquoted [value.a, value.b].
func compileSearchKeys(key setting.Value) (all keyExpressions, _ error) {
	items, err := key.Items("[value.order_number, value.email]")
	if err != nil {
		items = []setting.Value{key}
	}
	for _, item := range items {
		item.Name = key.Name
		e, err := compile(item, searchKeyTypes...)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

// set leaves the record's own keys if the expressions give none.
func (all keyExpressions) set(keys *[]string, in *input) error {
	var written []string
	for _, e := range all {
		result, err := e.evaluate(in)
		if err != nil {
			return err
		}
		list, isList := result.(traits.Lister)
		if !isList {
			list = types.NewRefValList(types.DefaultTypeAdapter, []ref.Val{result})
		}
		for items := list.Iterator(); items.HasNext() == types.True; {
			key, err := e.searchKey(items.Next())
			if err != nil {
				return err
			}
			written = append(written, key)
		}
	}
	mapped, err := event.SearchKeys(written)
	if len(mapped) > 0 {
		*keys = mapped
	}
	return err
}

// searchKey is empty for null.
func (e *expression) searchKey(value ref.Val) (string, error) {
	switch value := orNull(value).(type) {
	case types.Null:
		return "", nil
	case types.String, types.Int, types.Uint:
		return fmt.Sprint(value.Value()), nil
	case types.Double:
		// Beyond this, the digits may not be those that the producer wrote.
		const largestExact = 1 << 53
		if math.IsNaN(float64(value)) || math.Abs(float64(value)) >= largestExact {
			return "", e.errorf("a number with a point or an exponent is too large to be exact; write it as an integer or a string")
		}
		return strconv.FormatFloat(float64(value), 'f', -1, 64), nil
	default:
		return "", e.errorf("each key must be a string or a number, not of the type %s", value.Type().TypeName())
	}
}
