package expr

import (
	"iter"
	"math"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

const (
	// These two charge for their own work, so instrument.go gives them the meter as a first operand.
	jsonFunction, toJSONFunction = "json", "toJSON"

	withFunction, withoutFunction = "with", "without"

	// objectFunction(keysAndValues, marks) replaces a map literal, because CEL's own maps have no order.
	// marks has optionalMark for each entry that is written with a question mark.
	objectFunction = "@object"
	optionalMark   = '?'
)

// textOptions are as strict as a source's, because a tenant may be taken from the text.
var textOptions = &celjson.Options{Name: "json()", RejectDuplicates: true, BigIntegersAsStrings: true}

func functions() []cel.EnvOption {
	object, list := cel.MapType(cel.DynType, cel.DynType), cel.ListType(cel.DynType)
	return []cel.EnvOption{
		cel.Function("@"+jsonFunction, cel.Overload("json", []*cel.Type{cel.DynType, cel.DynType}, cel.DynType, cel.BinaryBinding(fromJSON))),
		cel.Function("@"+toJSONFunction, cel.Overload("to_json", []*cel.Type{cel.DynType, cel.DynType}, cel.StringType, cel.BinaryBinding(toJSON))),
		cel.Function(objectFunction, cel.Overload("object", []*cel.Type{list, cel.StringType}, object)),
		cel.Function(withFunction, cel.MemberOverload("with", []*cel.Type{object, object}, object, cel.BinaryBinding(with))),
		cel.Function(withoutFunction,
			cel.MemberOverload("without_list", []*cel.Type{object, list}, object, cel.BinaryBinding(without)),
			cel.MemberOverload("without_name", []*cel.Type{object, cel.StringType}, object, cel.BinaryBinding(func(from, name ref.Val) ref.Val {
				return without(from, newList([]ref.Val{name}))
			}))),
		cel.Function("truncate", cel.MemberOverload("truncate", []*cel.Type{cel.StringType, cel.IntType}, cel.StringType, cel.BinaryBinding(truncate))),
	}
}

// fromJSON passes on what is not a string, so that one mapping reads a field whether or not its producer expands it.
func fromJSON(meterValue, value ref.Val) ref.Val {
	m := meterValue.(*meter)
	text, isText := celjson.Plain(value).(types.String)
	if !isText {
		return value
	}
	isParsed := m.usage.parsed != nil && m.usage.text == string(text)
	if m.left -= int64(len(text) / decodedBytesPerStep); m.spent() {
		return types.WrapErr(ErrTooCostly)
	}
	if !utf8.Valid(celjson.Raw(value)) {
		return types.NewErr("json(): the text is not valid UTF-8")
	}
	if !isParsed {
		parsed := parse([]byte(text), textOptions)
		if failure, failed := parsed.(error); failed {
			// Not wrapped, so that a source's message starts with its config key.
			return types.NewErrFromString(failure.Error())
		}
		m.usage.text, m.usage.parsed = string(text), parsed
	}
	return m.usage.parsed
}

// toJSON drops the producer's spacing and needless escapes, because its result is often shown to people.
func toJSON(meterValue, value ref.Val) ref.Val {
	encoded, err := meterValue.(*meter).encode(value, math.MaxInt)
	if err == nil && !utf8.Valid(encoded) {
		return types.NewErr("toJSON(): a text in the value is not valid UTF-8")
	}
	if err == nil {
		encoded, err = jsontext.AppendFormat(nil, encoded, eventrule.JSONOptions...)
	}
	if err != nil {
		return types.WrapErr(err)
	}
	return types.String(encoded)
}

// with leaves a replaced member in its place, and puts new ones last.
func with(original, changes ref.Val) ref.Val {
	var object celjson.Builder
	for _, from := range []traits.Mapper{original.(traits.Mapper), changes.(traits.Mapper)} {
		for key := range each(from) {
			object.Set(key, from.Get(key))
		}
	}
	return object.Object()
}

func without(original, names ref.Val) ref.Val {
	dropped := map[ref.Val]bool{}
	for name := range each(names.(traits.Lister)) {
		if _, isText := name.(types.String); !isText {
			return types.NewErr("without takes the names of members, not %s", PlainType(name.Type().TypeName()))
		}
		dropped[name] = true
	}
	var object celjson.Builder
	from := original.(traits.Mapper)
	object.Grow(int(sizeOf(from)))
	for key := range each(from) {
		if !dropped[key] {
			object.Set(key, from.Get(key))
		}
	}
	return object.Object()
}

// truncate returns at most limit characters. If it cuts the text, the last is an ellipsis.
func truncate(value, limit ref.Val) ref.Val {
	text, left := value.(types.String), limit.(types.Int)
	if left < 1 {
		return types.NewErr("truncate needs a length of 1 or more")
	}
	last := 0
	for at := range text {
		if left--; left < 0 {
			return text[:last] + "…"
		}
		last = at
	}
	return text
}

// each lists a list's items or a map's keys.
func each(container traits.Iterable) iter.Seq[ref.Val] {
	return func(yield func(ref.Val) bool) {
		for parts := container.Iterator(); parts.HasNext() == types.True && yield(parts.Next()); {
		}
	}
}

func newList(items []ref.Val) ref.Val { return types.NewRefValList(types.DefaultTypeAdapter, items) }

func sizeOf(container traits.Sizer) int64 { return int64(container.Size().(types.Int)) }
